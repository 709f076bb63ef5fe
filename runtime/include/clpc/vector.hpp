// OpenCL C's `half` and vector types on the host, with the device's size and alignment. They are
// storage: they have no arithmetic.
#pragma once

#include <cstddef>
#include <cstdint>

#include "clpc/handle.hpp"

CLPC_BEGIN_HEADER

namespace clpc {

/// Converts from floating point only, so that the bits in a `cl_half` cannot pass for a number.
class half {
 public:
  half() = default;
  /// Rounds to the nearest, ties to even.
  template <class Real, detail::Require<std::is_floating_point_v<Real>> = 0>
  half(Real value) noexcept : bits_{encode(static_cast<double>(value))} {}

  static half from_bits(std::uint16_t bits) noexcept {
    half value{};
    value.bits_ = bits;
    return value;
  }

  std::uint16_t bits() const noexcept { return bits_; }
  operator float() const noexcept;

 private:
  static std::uint16_t encode(double value) noexcept;
  std::uint16_t bits_;
};

/// Widths 8 and 16 have the array `s`; the narrower ones have `x`, `y`, `z` and `w`. All take `[]`.
template <class T, std::size_t Width>
struct alignas(sizeof(T) * Width) Vector {
  T s[Width];
  constexpr T& operator[](std::size_t i) { return s[i]; }
  constexpr const T& operator[](std::size_t i) const { return s[i]; }
};

template <class T>
struct alignas(sizeof(T) * 2) Vector<T, 2> {
  T x, y;
  constexpr T& operator[](std::size_t i) { return i == 0 ? x : y; }
  constexpr const T& operator[](std::size_t i) const { return i == 0 ? x : y; }
};

template <class T>
struct alignas(sizeof(T) * 4) Vector<T, 3> {
  T x, y, z;
  constexpr T& operator[](std::size_t i) { return this->*members[i]; }
  constexpr const T& operator[](std::size_t i) const { return this->*members[i]; }
  static constexpr T Vector::* members[] = {&Vector::x, &Vector::y, &Vector::z};
};

template <class T>
struct alignas(sizeof(T) * 4) Vector<T, 4> {
  T x, y, z, w;
  constexpr T& operator[](std::size_t i) { return this->*members[i]; }
  constexpr const T& operator[](std::size_t i) const { return this->*members[i]; }
  static constexpr T Vector::* members[] = {&Vector::x, &Vector::y, &Vector::z, &Vector::w};
};

template <class T, std::size_t Width>
constexpr bool operator==(const Vector<T, Width>& left, const Vector<T, Width>& right) {
  for (std::size_t i = 0; i < Width; ++i) {
    if (left[i] != right[i]) {
      return false;
    }
  }
  return true;
}

template <class T, std::size_t Width>
constexpr bool operator!=(const Vector<T, Width>& left, const Vector<T, Width>& right) {
  return !(left == right);
}

#define CLPC_VECTORS(name, Element)   \
  using name##2 = Vector<Element, 2>; \
  using name##3 = Vector<Element, 3>; \
  using name##4 = Vector<Element, 4>; \
  using name##8 = Vector<Element, 8>; \
  using name##16 = Vector<Element, 16>

CLPC_VECTORS(char, std::int8_t);
CLPC_VECTORS(uchar, std::uint8_t);
CLPC_VECTORS(short, std::int16_t);
CLPC_VECTORS(ushort, std::uint16_t);
CLPC_VECTORS(int, std::int32_t);
CLPC_VECTORS(uint, std::uint32_t);
CLPC_VECTORS(long, std::int64_t);
CLPC_VECTORS(ulong, std::uint64_t);
CLPC_VECTORS(half, half);
CLPC_VECTORS(float, float);
CLPC_VECTORS(double, double);

#undef CLPC_VECTORS

}  // namespace clpc

CLPC_END_HEADER

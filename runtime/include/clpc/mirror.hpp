// Which host types may stand for a device type.
#pragma once

#include <cstddef>

#include "clpc/handle.hpp"
#include "clpc/vector.hpp"

/// Declares, at global scope, that a struct or enum of yours stands for a generated one:
///
///     CLPC_MIRROR(Particle, kernels::nbody::Particle);
///
/// It must have members of the same names, whose offsets and types are checked here.
#define CLPC_MIRROR(Host, Device)                                                        \
  template <>                                                                            \
  struct clpc::detail::Declared<Host, Device> : std::true_type {};                       \
  static_assert(std::is_trivially_copyable_v<Host>, #Host " is not trivially copyable"); \
  static_assert(clpc::detail::Layout<Device>::matches<Host>())

CLPC_BEGIN_HEADER

namespace clpc::detail {

template <class Host, class Device>
struct Declared : std::false_type {};

/// Generated headers specialise this with `template <class Host> static constexpr bool matches()`,
/// which asserts that `Host` is laid out as the device lays out the type.
template <class Device>
struct Layout;

template <class Device>
inline constexpr bool has_own_layout = Layout<Device>::template matches<Device>();

/// Khronos' vectors are unions with an array `s`. Their 3-wide types are the 4-wide ones.
template <class Host, class Device, class = void>
inline constexpr bool is_khronos_vector = false;

template <class Host, class T, std::size_t Width>
inline constexpr bool is_khronos_vector<Host, Vector<T, Width>, std::void_t<decltype(Host::s)>> =
    std::is_union_v<Host> && sizeof(Host) == sizeof(Vector<T, Width>) &&
    std::is_same_v<std::remove_extent_t<decltype(Host::s)>, T>;

/// Whether the bytes of a `Host` mean the same as a `Device`.
template <class Host, class Device>
constexpr bool stands_for() {
  if constexpr (std::is_same_v<Host, Device> || std::is_void_v<Device>) {
    return true;
  } else if constexpr (std::is_integral_v<Host> && std::is_integral_v<Device>) {
    // Plain char has no agreed sign, and is what text comes in.
    return sizeof(Host) == sizeof(Device) &&
           (std::is_signed_v<Host> == std::is_signed_v<Device> || std::is_same_v<Host, char>);
  } else {
    return Declared<Host, Device>::value || is_khronos_vector<Host, Device>;
  }
}

template <class Device>
struct VectorParts {
  static constexpr std::size_t width = 0;
};

template <class T, std::size_t Width>
struct VectorParts<Vector<T, Width>> {
  using Element = T;
  static constexpr std::size_t width = Width;
};

template <class Host, class = void>
struct IndexedElement {
  using Type = void;
};

template <class Host>
struct IndexedElement<Host, std::void_t<decltype(std::declval<Host&>()[0])>> {
  using Type = std::decay_t<decltype(std::declval<Host&>()[0])>;
};

/// Whether a member of a declared mirror fits the device's member. Beyond `stands_for`, arrays go
/// by their elements, nested types by their layout, and a vector may be any indexable type with the
/// same elements, such as `float[3]` or a maths library's.
template <class Host, class Device>
constexpr bool member_fits() {
  if constexpr (stands_for<std::remove_cv_t<Host>, Device>()) {
    return true;
  } else if constexpr (std::is_array_v<Device>) {
    if constexpr (std::is_pointer_v<Host> || std::is_void_v<typename IndexedElement<Host>::Type>) {
      return false;
    } else {
      using Element = std::remove_reference_t<decltype(std::declval<Host&>()[0])>;
      return sizeof(Host) == sizeof(Device) &&
             sizeof(Element) == sizeof(std::declval<Device&>()[0]) &&
             member_fits<Element, std::remove_extent_t<Device>>();
    }
  } else if constexpr (VectorParts<Device>::width != 0) {
    using Element = typename VectorParts<Device>::Element;
    return !std::is_pointer_v<Host> && stands_for<typename IndexedElement<Host>::Type, Element>() &&
           (sizeof(Host) == sizeof(Device) ||
            sizeof(Host) == sizeof(Element) * VectorParts<Device>::width);
  } else if constexpr (std::is_same_v<Device, half>) {
    return std::is_same_v<Host, std::uint16_t>;
  } else if constexpr (std::is_arithmetic_v<Device> || std::is_arithmetic_v<Host>) {
    return std::is_enum_v<Device> && std::is_integral_v<Host> && sizeof(Host) == sizeof(Device);
  } else {
    return Layout<Device>::template matches<Host>();
  }
}

}  // namespace clpc::detail

CLPC_END_HEADER

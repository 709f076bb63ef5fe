// Reading a frame's bytes and bits, never past their ends.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace clpc::base::zstd {

/// Never leaves the decoder.
struct Malformed {};

inline void require(bool condition) {
  if (!condition) {
    throw Malformed{};
  }
}

/// Its place, from 0. The number is not 0.
inline unsigned highest_bit(std::uint32_t number) {
  unsigned place = 0;
  while ((number >>= 1) != 0) {
    ++place;
  }
  return place;
}

/// Of at most 8 bytes.
inline std::uint64_t little_endian(std::string_view bytes) {
  std::uint64_t number = 0;
  for (std::size_t index = 0; index < bytes.size(); ++index) {
    number |= std::uint64_t{static_cast<unsigned char>(bytes[index])} << (8 * index);
  }
  return number;
}

/// Removes them from the start of `input`.
inline std::string_view take(std::string_view& input, std::size_t count) {
  require(count <= input.size());
  const std::string_view taken = input.substr(0, count);
  input.remove_prefix(count);
  return taken;
}

inline std::uint64_t take_number(std::string_view& input, std::size_t bytes) {
  return little_endian(take(input, bytes));
}

/// A stream that is read from its last bit to its first. Beyond that it gives zeros, so that a loop
/// need only check `left()` when it is done.
class BackwardBits {
 public:
  /// After `refill`, this many can be read.
  static constexpr unsigned capacity = 57;

  explicit BackwardBits(std::string_view bytes)
      : start_{bytes.data()}, first_word_{little_endian(bytes.substr(0, 8))} {
    // The highest bit that is set marks the end.
    require(!bytes.empty() && bytes.back() != 0);
    left_ = static_cast<std::ptrdiff_t>(8 * (bytes.size() - 1) +
                                        highest_bit(static_cast<unsigned char>(bytes.back())));
    refill();
  }

  /// Negative if more were read than there are.
  std::ptrdiff_t left() const { return left_; }

  void refill() {
    if (left_ >= 64) {
      const auto left = static_cast<std::size_t>(left_);
      window_ = word_at(start_ + (left + 7) / 8 - 8) << ((0 - left) % 8);
    } else {
      window_ = left_ > 0 ? first_word_ << (64 - left_) : 0;
    }
  }

  /// In two shifts, since `count` can be 0.
  std::size_t peek(unsigned count) const {
    return static_cast<std::size_t>(window_ >> 1 >> (63 - count));
  }

  void skip(unsigned count) {
    window_ <<= count;
    left_ -= static_cast<std::ptrdiff_t>(count);
  }

  std::size_t read(unsigned count) {
    const std::size_t number = peek(count);
    skip(count);
    return number;
  }

 private:
  static std::uint64_t word_at(const char* bytes) {
    // Compilers make one load of this.
    const auto at = [&](int i) {
      return std::uint64_t{static_cast<unsigned char>(bytes[i])} << (8 * i);
    };
    return at(0) | at(1) | at(2) | at(3) | at(4) | at(5) | at(6) | at(7);
  }

  const char* start_;
  std::uint64_t first_word_;
  /// The next bits, from the highest.
  std::uint64_t window_ = 0;
  std::ptrdiff_t left_ = 0;
};

}  // namespace clpc::base::zstd

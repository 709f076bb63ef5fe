#include "layer/verifying/values.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

#include "base/text.hpp"

namespace clpc::layer::verifying {
namespace {

constexpr std::uint64_t far_apart = std::numeric_limits<std::uint64_t>::max();

struct FloatFormat {
  std::size_t size;
  unsigned fraction_bits;

  std::uint64_t sign() const { return std::uint64_t{1} << (8 * size - 1); }
  std::uint64_t magnitude(std::uint64_t bits) const { return bits & (sign() - 1); }
  std::uint64_t infinity() const { return (sign() - 1) >> fraction_bits << fraction_bits; }
  bool is_tiny(std::uint64_t bits) const { return magnitude(bits) >> fraction_bits == 0; }

  /// Any NaN equals any other, and the two zeros are equal.
  std::uint64_t distance(std::uint64_t left, std::uint64_t right) const {
    const auto [low, high] = std::minmax({magnitude(left), magnitude(right)});
    if (high > infinity()) {
      return low > infinity() ? 0 : far_apart;
    }
    return ((left ^ right) & sign()) != 0 ? high + low : high - low;
  }
};

constexpr FloatFormat half_format{2, 10};
constexpr FloatFormat float_format{4, 23};
constexpr FloatFormat double_format{8, 52};

std::uint64_t bits_at(std::string_view bytes, std::size_t offset, std::size_t size) {
  std::uint64_t bits = 0;
  for (std::size_t i = std::min(size, bytes.size() - offset); i-- > 0;) {
    bits = bits << 8 | static_cast<unsigned char>(bytes[offset + i]);
  }
  return bits;
}

Comparison compare_floats(std::string_view source, std::string_view image,
                          const FloatFormat& format, bool is_guess, std::uint64_t tolerance) {
  Comparison result;
  for (std::size_t at = 0; at < source.size(); at += format.size) {
    const std::uint64_t left = bits_at(source, at, format.size);
    const std::uint64_t right = bits_at(image, at, format.size);
    const bool is_no_float = is_guess && (format.is_tiny(left) || format.is_tiny(right) ||
                                          format.magnitude(left) > format.infinity());
    const std::uint64_t distance = left == right ? 0
                                   : is_no_float ? far_apart
                                                 : format.distance(left, right);
    result.largest = std::max(result.largest, distance == far_apart ? 0 : distance);
    if (result.difference.empty() && (distance > tolerance || distance == far_apart)) {
      result.difference =
          "at byte " + std::to_string(at) +
          (distance == far_apart ? "" : ", by " + std::to_string(distance) + " ULP");
    }
  }
  return result;
}

}  // namespace

Elements elements_of(const std::string& type) {
  const std::vector<std::string> words = base::split(type, " *");
  const std::string last = words.empty() ? "" : words.back();
  const std::string scalar = last.substr(0, last.find_last_not_of("0123456789") + 1);
  return scalar == "half"     ? Elements::halves
         : scalar == "float"  ? Elements::floats
         : scalar == "double" ? Elements::doubles
         : base::has_word("char uchar short ushort int uint long ulong", scalar)
             ? Elements::integers
             : Elements::unknown;
}

Comparison compare(std::string_view source, std::string_view image, Elements elements,
                   std::uint64_t tolerance) {
  if (source == image) {
    return {};
  }
  if (elements == Elements::integers) {
    const auto at =
        std::mismatch(source.begin(), source.end(), image.begin()).first - source.begin();
    return {"at byte " + std::to_string(at)};
  }
  if (elements != Elements::unknown) {
    const FloatFormat& format = elements == Elements::halves   ? half_format
                                : elements == Elements::floats ? float_format
                                                               : double_format;
    return compare_floats(source, image, format, false, tolerance);
  }
  Comparison as_floats = compare_floats(source, image, float_format, true, tolerance);
  if (as_floats.difference.empty()) {
    return as_floats;
  }
  const Comparison as_doubles = compare_floats(source, image, double_format, true, tolerance);
  return as_doubles.difference.empty() ? as_doubles : as_floats;
}

}  // namespace clpc::layer::verifying

// Comparing what two runs of a kernel wrote.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace clpc::layer::verifying {

enum class Elements : std::uint8_t { integers, halves, floats, doubles, unknown };

/// Of a parameter's type, such as "float4*". A typedef's or a struct's are unknown.
Elements elements_of(const std::string& type);

struct Comparison {
  /// The first element that is past the tolerance, as a phrase. Empty if none is.
  std::string difference;
  /// In units in the last place.
  std::uint64_t largest = 0;
};

/// Both have one size. Unknown elements may pass as floats or as doubles, but not as tiny ones,
/// which is how integers look.
Comparison compare(std::string_view source, std::string_view image, Elements elements,
                   std::uint64_t tolerance);

}  // namespace clpc::layer::verifying

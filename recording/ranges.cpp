#include "recording/ranges.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace clpc::recording {
namespace {

std::string sides_text(const std::vector<std::uint64_t>& sides) {
  std::vector<std::string> words;
  for (const std::uint64_t side : sides) {
    words.push_back(std::to_string(side));
  }
  return base::join(words, "x");
}

}  // namespace

bool Range::is_possible() const {
  const auto has_zero = [](const auto& sides) {
    return std::count(sides.begin(), sides.end(), 0) != 0;
  };
  return !global.empty() && global.size() <= 3 && !has_zero(global) && !has_zero(local) &&
         (local.empty() || local.size() == global.size());
}

bool Range::is_small() const {
  return std::all_of(global.begin(), global.end(), [](std::uint64_t side) { return side < 65535; });
}

std::string Range::text() const {
  return sides_text(global) + (local.empty() ? "" : " in groups of " + sides_text(local));
}

std::string launch_name(const std::string& kernel, const Range& range,
                        std::uint64_t compute_units) {
  const std::string size = range.local.empty()
                               ? sides_text(range.global) + " on " + std::to_string(compute_units)
                               : sides_text(range.local) + (range.is_small() ? " small" : " large");
  return kernel + " " + size + (range.has_offset ? " offset" : "");
}

}  // namespace clpc::recording

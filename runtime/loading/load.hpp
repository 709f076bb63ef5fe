// Choosing the best image that a device takes.
#pragma once

#include <string>
#include <vector>

#include "loading/build.hpp"
#include "loading/variants.hpp"

namespace clpc::detail {

struct Skipped {
  std::string image;
  std::string reason;
};

struct Loaded {
  Built built;
  std::string image;
  format::ImageKind kind = format::ImageKind::source;
  std::vector<Skipped> skipped;
};

/// Tries the images in order. If none loads, throws with the reason for each.
Loaded load_best(const std::string& program_name, const Request& request);

}  // namespace clpc::detail

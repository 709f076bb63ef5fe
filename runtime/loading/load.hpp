// Choosing the best image that a device takes.
#pragma once

#include <string>
#include <vector>

#include "loading/build.hpp"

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

/// The first variant or, with an `interface_digest`, the first that has those signatures.
const format::Variant& choose_variant(const format::Contents& contents,
                                      const char* interface_digest);

/// Tries the images in order. If none loads, throws with the reason for each.
Loaded load_best(const std::string& program_name, const Request& request);

}  // namespace clpc::detail

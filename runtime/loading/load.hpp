// Choosing the best image that a device takes.
#pragma once

#include <string>
#include <vector>

#include "runtime/loading/build.hpp"
#include "runtime/loading/variants.hpp"

namespace clpc::detail {

struct Skipped {
  std::string image;
  std::string reason;
};

struct Loaded {
  Built built;
  /// The image's name, or "cache".
  std::string image;
  /// For the cache, that of the image which the entry was built from.
  bundle::ImageKind kind = bundle::ImageKind::source;
  /// The image's own.
  std::string options;
  std::vector<Skipped> skipped;
  /// Says what the variant needs and the device lacks, if that is known.
  std::string missing_feature;
};

/// Tries machine code, this machine's cache and then the other images, in order. What had to be
/// compiled goes into the cache. If nothing loads, throws with the reason for each.
Loaded load_best(const std::string& program_name, const Request& request);

}  // namespace clpc::detail

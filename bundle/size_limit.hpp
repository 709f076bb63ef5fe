#pragma once

#include <algorithm>
#include <set>

#include "bundle/contents.hpp"

namespace clpc::bundle {

/// Adds up a bundle's payloads, a variant at a time. Equal ones count once. Reads none.
class SizeCount {
 public:
  void add(const Variant& variant) {
    add(variant.interface_types);
    for (const Image& image : variant.images) {
      add(image.payload);
    }
    for (const UnknownImage& unknown : variant.unknown_images) {
      add(unknown.image.payload);
    }
  }

  bool is_too_large() const { return total_ > max_bundle_size; }

 private:
  void add(const Payload& payload) {
    if (seen_.emplace(payload.checksum, payload.size).second) {
      total_ += std::min(payload.size, max_bundle_size + 1);
    }
  }

  std::set<std::pair<std::uint64_t, std::uint64_t>> seen_;
  std::uint64_t total_ = 0;
};

}  // namespace clpc::bundle

#include "bundle/contents.hpp"

#include <algorithm>
#include <set>

namespace clpc::bundle {

std::string size_text(const WorkSize& size, unsigned dimensions) {
  std::string text = std::to_string(size[0]);
  for (unsigned i = 1; i < 3; ++i) {
    if (i < dimensions || size[i] != 1 || size[2] != 1) {
      text += "x" + std::to_string(size[i]);
    }
  }
  return text;
}

bool is_too_large(const Contents& contents) {
  std::set<std::pair<std::uint64_t, std::uint64_t>> seen;
  std::uint64_t total = 0;
  const auto add = [&](const Payload& payload) {
    if (seen.emplace(payload.checksum, payload.size).second) {
      total += std::min(payload.size, max_bundle_size + 1);
    }
  };
  for (const Variant& variant : contents.variants) {
    add(variant.interface_types);
    for (const Image& image : variant.images) {
      add(image.payload);
    }
    for (const UnknownImage& unknown : variant.unknown_images) {
      add(unknown.image.payload);
    }
  }
  return total > max_bundle_size;
}

}  // namespace clpc::bundle

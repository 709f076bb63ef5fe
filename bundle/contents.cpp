#include "bundle/contents.hpp"

#include <algorithm>

#include "bundle/size_limit.hpp"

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
  SizeCount size;
  for (const Variant& variant : contents.variants) {
    size.add(variant);
  }
  return size.is_too_large();
}

}  // namespace clpc::bundle

#include "bundle/contents.hpp"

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

std::string write_images(std::vector<Image> images) {
  Variant carrier;
  carrier.images = std::move(images);
  return write_contents({"", {carrier}});
}

std::vector<Image> read_images(std::string bytes) {
  return read_contents(Storage::owning(std::move(bytes))).variants[0].images;
}

}  // namespace clpc::bundle

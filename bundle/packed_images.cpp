#include "bundle/packed_images.hpp"

#include "base/packing.hpp"

namespace clpc::bundle {
namespace {

struct PackedImage {
  Image image;
  std::string bytes;

  template <class Self, class Visit>
  static void with_fields(Self& self, Visit visit) {
    auto& [name, kind, preference, options, conditions, payload, usage, proven, answers,
           is_default] = self.image;
    visit(name, kind, preference, options, conditions, self.bytes, usage, proven, answers,
          is_default);
  }
};

}  // namespace

std::string pack_images(const std::vector<Image>& images) {
  std::vector<PackedImage> packed;
  for (const Image& image : images) {
    packed.push_back({image, image.payload.copy()});
  }
  return base::pack(packed);
}

std::vector<Image> unpack_images(std::string_view bytes) {
  std::vector<Image> images;
  for (PackedImage& packed : base::unpack<std::vector<PackedImage>>(bytes)) {
    packed.image.payload = Payload::of(std::move(packed.bytes));
    images.push_back(std::move(packed.image));
  }
  return images;
}

}  // namespace clpc::bundle

#include "bundle/compressor/compressor.hpp"

namespace clpc::bundle {

std::string write_as(Format format, Contents contents) {
  contents.format = format;
  if (format == Format::compressed) {
    for (Variant& variant : contents.variants) {
      variant.interface_types = compressed(variant.interface_types);
      for (Image& image : variant.images) {
        image.payload = compressed(image.payload);
      }
      for (UnknownImage& unknown : variant.unknown_images) {
        unknown.image.payload = compressed(unknown.image.payload);
      }
    }
  }
  return write_contents(contents);
}

}  // namespace clpc::bundle

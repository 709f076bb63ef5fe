#include "bundle/merge.hpp"

#include <algorithm>
#include <set>

#include "clpc/error.hpp"

namespace clpc::bundle {
namespace {

/// An earlier release's native image has only the first few of the conditions. It would be tried
/// first, and on machines that it is not for.
bool is_replaced_by(const Image& old, const Image& image) {
  const auto& fewer = old.conditions;
  const bool is_looser = old.name.rfind("native:", 0) == 0 &&
                         fewer.size() < image.conditions.size() &&
                         std::equal(fewer.begin(), fewer.end(), image.conditions.begin());
  return old.name == image.name && (is_looser || fewer == image.conditions);
}

void merge_kernel(Kernel& kernel, const Kernel& other) {
  kernel.optional = kernel.optional || other.optional;
  if (kernel.required_size != other.required_size) {
    kernel.required_size = {};
  }
  auto& sizes = kernel.local_sizes;
  for (const WorkSize& size : other.local_sizes) {
    if (std::find(sizes.begin(), sizes.end(), size) == sizes.end()) {
      sizes.push_back(size);
    }
  }
}

void add_unknown_image(std::vector<UnknownImage>& images, const UnknownImage& added) {
  const auto same = std::find_if(images.begin(), images.end(), [&](const UnknownImage& other) {
    return other.kind == added.kind && is_replaced_by(other.image, added.image);
  });
  if (same != images.end()) {
    same->image = added.image;
    return;
  }
  const auto later = std::find_if(images.begin(), images.end(), [&](const UnknownImage& other) {
    return other.kind == added.kind ? other.image.preference < added.image.preference
                                    : other.after_kind > added.after_kind;
  });
  images.insert(later, added);
}

void merge_variant(Variant& variant, const Variant& other) {
  if (variant.definitions != other.definitions || variant.program_digest != other.program_digest) {
    throw Error{"they were built from different sources or options"};
  }
  if (variant.interface_digest != other.interface_digest ||
      variant.kernels.size() != other.kernels.size()) {
    throw Error{"their kernels have different signatures"};
  }
  for (std::size_t i = 0; i < variant.kernels.size(); ++i) {
    merge_kernel(variant.kernels[i], other.kernels[i]);
  }
  for (const Image& image : other.images) {
    add_image(variant, image);
  }
  for (const UnknownImage& image : other.unknown_images) {
    add_unknown_image(variant.unknown_images, image);
  }
}

bool have_same_definitions(const Contents& first, const Contents& second) {
  return std::equal(first.variants.begin(), first.variants.end(), second.variants.begin(),
                    second.variants.end(), [](const Variant& left, const Variant& right) {
                      return left.definitions == right.definitions;
                    });
}

/// So that the devices that it has machine code for keep their default among other variants.
void mark_default(Contents& contents) {
  std::set<std::string> marked;
  for (const Variant& variant : contents.variants) {
    for (const Image& image : variant.images) {
      marked.insert(image.is_default ? image.name : "");
    }
  }
  for (Image& image : contents.variants[0].images) {
    image.is_default |= image.kind < ImageKind::spirv && marked.count(image.name) == 0;
  }
}

void merge_other_variants(Contents& contents, Contents other) {
  if (contents.source_digest != other.source_digest) {
    throw Error{other.source_digest.empty() ? "they have different variants"
                                            : "they were built from different sources or options"};
  }
  const std::vector<Setting>& own = contents.variants[0].definitions;
  const std::vector<Setting>& others = other.variants[0].definitions;
  if (!std::equal(
          own.begin(), own.end(), others.begin(), others.end(),
          [](const Setting& left, const Setting& right) { return left.name == right.name; })) {
    throw Error{"their variants define different names"};
  }
  mark_default(contents);
  mark_default(other);
  for (const Variant& variant : other.variants) {
    const auto same =
        std::find_if(contents.variants.begin(), contents.variants.end(),
                     [&](const Variant& each) { return each.definitions == variant.definitions; });
    if (same != contents.variants.end()) {
      merge_variant(*same, variant);
    } else {
      contents.variants.push_back(variant);
    }
  }
}

}  // namespace

void add_image(Variant& variant, Image image) {
  auto& images = variant.images;
  const auto same = std::find_if(images.begin(), images.end(),
                                 [&](const Image& other) { return is_replaced_by(other, image); });
  if (same != images.end()) {
    *same = std::move(image);
    return;
  }
  const auto later = std::find_if(images.begin(), images.end(), [&](const Image& other) {
    return other.kind != image.kind ? other.kind > image.kind : other.preference < image.preference;
  });
  images.insert(later, std::move(image));
}

void merge_into(Contents& contents, const Contents& other) {
  if (contents.name != other.name) {
    throw Error{"they hold different programs, '" + contents.name + "' and '" + other.name + "'"};
  }
  contents.format = std::max(contents.format, other.format);
  if (!have_same_definitions(contents, other) && !contents.source_digest.empty()) {
    merge_other_variants(contents, other);
    return;
  }
  if (contents.variants.size() != other.variants.size()) {
    throw Error{"they have different variants"};
  }
  for (std::size_t i = 0; i < contents.variants.size(); ++i) {
    merge_variant(contents.variants[i], other.variants[i]);
  }
}

}  // namespace clpc::bundle

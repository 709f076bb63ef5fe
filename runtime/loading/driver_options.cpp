#include "runtime/loading/driver_options.hpp"

#include "base/text.hpp"

namespace clpc::detail {
namespace {

/// PoCL 7 declares no image functions under -cl-std=CL1.x, unless it has 3.0's macro for them.
bool needs_image_macro(const std::string& options, const LiveDevice& device) {
  return base::contains(options, "-cl-std=CL1.") && device.is_pocl() && device.has_images;
}

/// A compiled image no longer needs its language, but drivers refuse a version that they lack, as
/// most do 2.0. The option stays where it can, since it also allows partial work-groups.
/// Machine code goes without 1.x, which is the default, and which Intel's runtime is slow to parse.
std::string with_known_language(const bundle::Image& image, const LiveDevice& device) {
  constexpr std::string_view prefix = "-cl-std=CL";
  std::vector<std::string> words = base::split(image.options);
  for (std::string& word : words) {
    if (base::starts_with(word, "-cl-std=CL1.")) {
      word = image.kind == bundle::ImageKind::machine_code ? "" : word;
    } else if (base::starts_with(word, prefix)) {
      const std::string known = base::join(device.language_versions, " ");
      if (!base::has_word(known, word.substr(prefix.size()))) {
        word = base::has_word(known, "3.0") ? "-cl-std=CL3.0" : "";
      }
    }
  }
  return base::join(words, " ");
}

}  // namespace

std::string driver_options(const bundle::Image& image, const Options& options,
                           const LiveDevice& device) {
  if (image.kind != bundle::ImageKind::source) {
    return with_known_language(image, device);
  }
  std::string text = image.options;
  for (const std::string& option : options.driver_options()) {
    const std::string quote = base::contains(option, " ") ? "\"" : "";
    text += " " + quote + option + quote;
  }
  return needs_image_macro(text, device) ? text + " -D__opencl_c_images=1" : text;
}

}  // namespace clpc::detail

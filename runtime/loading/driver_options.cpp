#include "runtime/loading/driver_options.hpp"

#include "base/text.hpp"
#include "devices/drivers.hpp"
#include "devices/vendor_options.hpp"

namespace clpc::detail {
namespace {

bool needs_image_macro(const std::string& options, const LiveDevice& device) {
  return base::contains(options, "-cl-std=CL1.") &&
         has_quirk(device, devices::Quirk::needs_image_macro) && device.has_images;
}

/// A compiled image no longer needs its language, but drivers refuse a version that they lack, as
/// most do 2.0. The option stays where it can, since it also allows partial work-groups.
/// Machine code goes without 1.x, which is the default, and which Intel's runtime is slow to parse.
std::string with_known_language(const bundle::Image& image, const LiveDevice& device) {
  constexpr std::string_view prefix = "-cl-std=CL";
  std::vector<std::string> words = base::split(devices::options_for(image.options, device));
  for (std::string& word : words) {
    if (base::starts_with(word, "-cl-std=CL1.")) {
      if (image.kind == bundle::ImageKind::machine_code) {
        word = "";
      }
    } else if (base::starts_with(word, prefix)) {
      const std::string known = base::join(device.language_versions, " ");
      if (!base::has_word(known, word.substr(prefix.size()))) {
        word = base::has_word(known, "3.0") ? "-cl-std=CL3.0" : "";
      }
    }
  }
  return base::join(words, " ");
}

/// OpenCL C 1.x has only whole work-groups, and its code relies on that. For a binary, ROCm up to
/// 6.0 learns it from this option alone, which it refuses beside 1.2.
std::string with_whole_groups(const bundle::Image& image, const LiveDevice& device) {
  std::string options = with_known_language(image, device);
  if (image.kind == bundle::ImageKind::machine_code && device.is_gpu() &&
      has_quirk(device, devices::Quirk::assumes_partial_groups) &&
      !base::contains(image.options, "-cl-std=CL2") &&
      !base::contains(image.options, "-cl-std=CL3")) {
    return base::trimmed("-cl-std=CL2.0 -cl-uniform-work-group-size " + options);
  }
  return options;
}

}  // namespace

std::string driver_options(const bundle::Image& image, const Options& options,
                           const LiveDevice& device) {
  if (image.kind != bundle::ImageKind::source) {
    return with_whole_groups(image, device);
  }
  std::string text = devices::options_for(image.options, device);
  for (const std::string& option : options.driver_options()) {
    const std::string quote = base::contains(option, " ") ? "\"" : "";
    text += devices::is_option_for(option, device) ? " " + quote + option + quote : "";
  }
  return needs_image_macro(text, device) ? text + " -D__opencl_c_images=1" : text;
}

}  // namespace clpc::detail

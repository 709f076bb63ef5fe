#include "targets/gpu/images.hpp"

#include <algorithm>
#include <filesystem>

#include "cache/identity.hpp"
#include "system/text.hpp"

namespace clpc::compiler::gpu {

format::Image make_image(const Job& job, std::string name, format::Setting architecture,
                         std::string bytes) {
  format::Image image;
  image.name = std::move(name);
  image.kind = format::ImageKind::machine_code;
  image.options = job.variant.options;
  image.conditions = {std::move(architecture)};
  // The environment has the macros of the only compiler that such a device can have. To ask that
  // compiler would cost more than the image saves.
  std::ranges::copy_if(
      job.macro_conditions, std::back_inserter(image.conditions),
      [](const format::Setting& each) { return each.name != format::condition::compiler_test; });
  image.payload = format::Payload::of(std::move(bytes));
  return image;
}

std::string first_existing(const std::vector<std::string>& paths) {
  const auto found = std::ranges::find_if(paths, [](const std::string& path) {
    std::error_code ignored;
    return std::filesystem::exists(path, ignored);
  });
  return found == paths.end() ? "" : *found;
}

std::string files_identity(const std::vector<std::string>& paths) {
  std::string text;
  for (const std::string& path : paths) {
    text += file_identity(path) + "\n";
  }
  return text;
}

}  // namespace clpc::compiler::gpu

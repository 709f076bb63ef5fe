#include "compiler/backend/gpu/images.hpp"

#include <algorithm>

#include "devices/fit.hpp"
#include "devices/profiles.hpp"

namespace clpc::compiler::gpu {

bundle::Image make_image(const Job& job, std::string name, bundle::Setting architecture,
                         std::string bytes) {
  bundle::Image image;
  image.name = std::move(name);
  image.kind = bundle::ImageKind::machine_code;
  image.options = job.variant.options;
  image.conditions = {std::move(architecture)};
  // The environment has the macros of the only compiler that such a device can have. To ask that
  // compiler would cost more than the image saves, so a target adds only the tests whose answers
  // vary. And what the program asked for is in the image, though the driver lacks it.
  const std::set<std::string> additions = job.environment.additions(job.input.options);
  std::ranges::copy_if(
      job.macro_conditions, std::back_inserter(image.conditions), [&](const bundle::Setting& each) {
        return each.name != devices::condition::compiler_test &&
               (each.name != devices::condition::defined || !additions.contains(each.value));
      });
  image.payload = bundle::Payload::of(std::move(bytes));
  return image;
}

Environment environment_for(const devices::Description& device, std::string triple) {
  Environment environment = Environment::of(device);
  environment.triple = std::move(triple);
  environment.macros["__IMAGE_SUPPORT__"] = "1";
  return environment;
}

devices::Description profile_named(const std::string& profile, std::string name) {
  devices::Description device = devices::shipped_profile(profile);
  device.name = std::move(name);
  return device;
}

std::size_t largest_declared_size(const bundle::Kernel& kernel) {
  std::size_t most = 0;
  for (const auto& [x, y, z] : kernel.local_sizes) {
    if (x * y * z <= 1024) {
      most = std::max(most, x * y * z);
    }
  }
  return kernel.required_size == bundle::WorkSize{} ? most : 0;
}

}  // namespace clpc::compiler::gpu

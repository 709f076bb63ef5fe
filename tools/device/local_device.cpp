#include "tools/device/local_device.hpp"

#include <set>

#include "base/paths.hpp"
#include "base/this_process.hpp"
#include "bundle/packed_images.hpp"
#include "devices/drivers.hpp"
#include "devices/tools/ptxas.hpp"
#include "runtime/loading/driver_options.hpp"
#include "runtime/recording/serving.hpp"

namespace clpc::device_tool {
namespace {

/// As a bundle of its own, which a job can take.
std::string pack_variant(const std::string& program_name, const bundle::Variant& variant) {
  return write_contents(bundle::Contents{program_name, {variant}, bundle::Format::latest});
}

bundle::Contents unpack_variant(const std::string& bytes) {
  return bundle::read_contents(bundle::Storage::owning(bytes));
}

std::string build_variant(std::ostream& log, const LocalDevice& device,
                          const std::string& pocl_cache, const std::string& variant) {
  const bundle::Contents program = unpack_variant(variant);
  return bundle::pack_images({take_native_image(program.name, program.variants[0],
                                                device.open(pocl_cache), device.settings, log)});
}

std::string assemble_ptx(std::ostream& /*log*/, const LocalDevice& device,
                         const std::string& pocl_cache, const std::string& variant,
                         const std::string& ptx) {
  return bundle::pack_images(
      {assemble_cubin(unpack_variant(variant).variants[0], bundle::unpack_images(ptx)[0],
                      device.open(pocl_cache), device.settings.ptxas)});
}

std::string load_image(std::ostream& /*log*/, const LocalDevice& device,
                       const std::string& pocl_cache, const std::string& packed) {
  const bundle::Image image = bundle::unpack_images(packed)[0];
  const detail::LiveDevice& live = device.open(pocl_cache);
  detail::load_code(live.shared_context(),
                    {{live.native(), image.name, detail::driver_options(image, {}, live),
                      image.payload.copy(), recording::read_answers(image.answers)}});
  return {};
}

}  // namespace

const detail::LiveDevice& LocalDevice::open(const std::string& pocl_cache) const {
  // Drivers write the paths of their scratch files into a binary.
  base::set_environment("POCL_CACHE_DIR", process::ScratchFolder::anonymous(pocl_cache));
  // Clang writes the current folder into debugging information, and takes this name for it.
  has_quirk(description, devices::Quirk::needs_real_working_folder)
      ? base::unset_environment("PWD")
      : base::set_environment("PWD", base::anonymous_working_folder());
  base::set_environment("POCL_KERNEL_CACHE", "1");
  return address.open();
}

std::vector<bundle::Image> LocalDevice::make(const std::string& program_name,
                                             const process::Job& job, std::ostream& log) const {
  return bundle::unpack_images(process::Child{job}
                                   .wait(std::chrono::seconds{timeout_seconds})
                                   .take(log, "while building '" + program_name +
                                                  "', the driver of '" + description.name + "'"));
}

bundle::Image LocalDevice::build(const std::string& program_name, const bundle::Variant& variant,
                                 std::ostream& log) const {
  const process::ScratchFolder pocl_cache;
  const process::Job job =
      process::job<build_variant>(*this, pocl_cache.path(), pack_variant(program_name, variant));
  return make(program_name, job, log).at(0);
}

bool LocalDevice::loads(const bundle::Image& image) const {
  const process::ScratchFolder pocl_cache;
  process::Child child{
      process::job<load_image>(*this, pocl_cache.path(), bundle::pack_images({image}))};
  return child.wait(std::chrono::seconds{timeout_seconds}).succeeded();
}

std::vector<bundle::Image> LocalDevice::with_cubin(const std::string& program_name,
                                                   const bundle::Variant& variant,
                                                   const bundle::Image& binary,
                                                   std::ostream& log) const {
  if (binary.kind != bundle::ImageKind::assembly) {
    return {binary};
  }
  const process::ScratchFolder pocl_cache;
  const process::Job job = process::job<assemble_ptx>(
      *this, pocl_cache.path(), pack_variant(program_name, variant), bundle::pack_images({binary}));
  // Going without a cubin costs only speed, so even a driver that crashes on it is a warning.
  try {
    return {binary, make(program_name, job, log).at(0)};
  } catch (const base::Failure& failure) {
    if (settings.warnings) {
      base::warn(log, "'" + description.name +
                          "' gets PTX only, which its driver must still compile at start-up: " +
                          failure.what());
    }
    return {binary};
  }
}

std::vector<LocalDevice> choose_devices(const Survey& survey, const Arguments& arguments) {
  const NativeSettings settings{devices::find_ptxas(arguments.ptxas), arguments.verbose,
                                !arguments.no_warnings};
  std::vector<LocalDevice> chosen;
  std::set<std::pair<std::size_t, std::string>> seen;
  for (const std::size_t index : devices::Selector{arguments.selector}.require(survey.devices())) {
    const devices::Description& device = survey.devices()[index];
    const DeviceAddress& address = survey.addresses()[index];
    // A second card of the same model needs no image of its own.
    if (seen.emplace(address.listed_platform, device.name).second) {
      chosen.push_back({device, address, arguments.timeout_seconds, settings});
    }
  }
  return chosen;
}

}  // namespace clpc::device_tool

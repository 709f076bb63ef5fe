#include "tools/device/local_device.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <set>

#include "bundle/packed_images.hpp"
#include "devices/drivers.hpp"
#include "devices/tools/ptxas.hpp"
#include "runtime/loading/driver_options.hpp"
#include "runtime/recording/serving.hpp"

namespace clpc::device_tool {
namespace {

/// Drivers write the paths of their scratch files into a binary. This is a path to the folder, for
/// this process and its children, that says nothing of the machine.
std::string anonymous_path(const std::string& folder) {
  const std::string path = "/proc/self/fd/" + std::to_string(open(folder.c_str(), O_PATH));
  return access(path.c_str(), F_OK) == 0 ? path : folder;
}

}  // namespace

std::vector<bundle::Image> LocalDevice::make(const std::string& program_name,
                                             const process::ScratchFolder& pocl_cache,
                                             const Maker& maker, std::ostream& log) const {
  process::Child child{[&](std::ostream& child_log) {
    setenv("POCL_CACHE_DIR", anonymous_path(pocl_cache.path()).c_str(), 1);
    // Clang writes the current folder into debugging information, and takes this name for it.
    has_quirk(description, devices::Quirk::needs_real_working_folder)
        ? unsetenv("PWD")
        : setenv("PWD", "/proc/self/cwd", 1);
    setenv("POCL_KERNEL_CACHE", "1", 1);
    return bundle::pack_images(maker(address.open(), child_log));
  }};
  return bundle::unpack_images(child.wait(time_limit)
                                   .take(log, "while building '" + program_name +
                                                  "', the driver of '" + description.name + "'"));
}

bool LocalDevice::loads(const bundle::Image& image) const {
  const process::ScratchFolder pocl_cache;
  process::Child child{[&](std::ostream&) {
    setenv("POCL_CACHE_DIR", pocl_cache.path().c_str(), 1);
    const detail::LiveDevice& live = address.open();
    detail::load_code(live.shared_context(),
                      {{live.native(), image.name, detail::driver_options(image, {}, live),
                        image.payload.copy(), recording::read_answers(image.answers)}});
    return std::string{};
  }};
  return child.wait(time_limit).succeeded();
}

std::vector<bundle::Image> LocalDevice::with_cubin(const std::string& program_name,
                                                   const bundle::Variant& variant,
                                                   const bundle::Image& binary,
                                                   std::ostream& log) const {
  if (binary.kind != bundle::ImageKind::assembly) {
    return {binary};
  }
  const Maker assemble = [&](const detail::LiveDevice& live, std::ostream&) {
    return std::vector{binary, assemble_cubin(variant, binary, live, settings.ptxas)};
  };
  // Going without a cubin costs only speed, so even a driver that crashes on it is a warning.
  try {
    return make(program_name, {}, assemble, log);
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
      chosen.push_back(
          {device, address, std::chrono::seconds{arguments.timeout_seconds}, settings});
    }
  }
  return chosen;
}

}  // namespace clpc::device_tool

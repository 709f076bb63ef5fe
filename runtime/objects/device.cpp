#include "clpc/device.hpp"

#include "loading/log.hpp"
#include "opencl/platforms.hpp"
#include "system/text.hpp"

namespace clpc {
namespace {

using detail::DeviceFacts;

struct Installed {
  std::vector<cl_device_id> ids;
  std::vector<detail::DeviceSummary> summaries;
};

Installed find_installed() {
  Installed installed;
  const std::vector<cl_platform_id> platforms = detail::find_platforms();
  for (std::size_t platform = 0; platform < platforms.size(); ++platform) {
    const std::vector<cl_device_id> devices = detail::find_devices(platforms[platform]);
    for (std::size_t device = 0; device < devices.size(); ++device) {
      installed.ids.push_back(devices[device]);
      installed.summaries.push_back(summarise(DeviceFacts::of(devices[device])));
      installed.summaries.back().platform_index = platform;
      installed.summaries.back().device_index = device;
    }
  }
  return installed;
}

}  // namespace

Device Device::select(const std::string& selector) {
  const detail::Selector parsed{selector.empty() ? detail::environment("CLPC_DEVICE") : selector};
  const Installed installed = find_installed();
  const std::size_t best = parsed.require(installed.summaries).front();
  const detail::DeviceSummary& chosen = installed.summaries[best];
  detail::log({"chose the device '", chosen.name, "' of '", chosen.platform_name, "'"});
  return Device{installed.ids[best]};
}

std::vector<Device> Device::all(const std::string& selector) {
  const detail::Selector parsed{selector};
  const Installed installed = find_installed();
  std::vector<Device> devices;
  for (const std::size_t index : parsed.rank(installed.summaries)) {
    devices.emplace_back(installed.ids[index]);
  }
  return devices;
}

std::string Device::name() const {
  return DeviceFacts::of(native_).text(CL_DEVICE_NAME);
}

std::string Device::vendor() const {
  return DeviceFacts::of(native_).text(CL_DEVICE_VENDOR);
}

std::string Device::platform_name() const {
  return DeviceFacts::of(native_).text(CL_PLATFORM_NAME);
}

bool Device::has_extension(const std::string& extension) const {
  return DeviceFacts::of(native_).supports(extension);
}

}  // namespace clpc

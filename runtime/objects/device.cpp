#include "clpc/device.hpp"

#include "base/log.hpp"
#include "base/this_process.hpp"
#include "devices/selector.hpp"
#include "runtime/opencl/platforms.hpp"

namespace clpc {
namespace {

using detail::LiveDevice;

struct Installed {
  std::vector<cl_device_id> ids;
  std::vector<devices::Description> descriptions;
};

Installed find_installed() {
  Installed installed;
  const std::vector<cl_platform_id> platforms = detail::find_platforms();
  for (std::size_t platform = 0; platform < platforms.size(); ++platform) {
    const std::vector<cl_device_id> devices = detail::find_devices(platforms[platform]);
    for (std::size_t device = 0; device < devices.size(); ++device) {
      installed.ids.push_back(devices[device]);
      installed.descriptions.push_back(LiveDevice::of(devices[device]));
      installed.descriptions.back().position =
          std::to_string(platform) + ":" + std::to_string(device);
    }
  }
  return installed;
}

}  // namespace

Device Device::select(const std::string& selector) {
  const devices::Selector parsed{selector.empty() ? base::environment("CLPC_DEVICE") : selector};
  const Installed installed = find_installed();
  const std::size_t best = parsed.require(installed.descriptions).front();
  const devices::Description& chosen = installed.descriptions[best];
  base::log("chose the device '" + chosen.name + "' of '" + chosen.platform_name + "'");
  return Device{installed.ids[best]};
}

std::vector<Device> Device::all(const std::string& selector) {
  const devices::Selector parsed{selector};
  const Installed installed = find_installed();
  std::vector<Device> devices;
  for (const std::size_t index : parsed.rank(installed.descriptions)) {
    devices.emplace_back(installed.ids[index]);
  }
  return devices;
}

std::string Device::name() const {
  return LiveDevice::of(native_).name;
}

std::string Device::vendor() const {
  return LiveDevice::of(native_).vendor;
}

std::string Device::platform_name() const {
  return LiveDevice::of(native_).platform_name;
}

bool Device::has_extension(const std::string& extension) const {
  return LiveDevice::of(native_).supports(extension);
}

}  // namespace clpc

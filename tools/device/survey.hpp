// Finding this machine's devices without loading a driver into this process. Each driver starts in
// a child of its own, since one that crashes or hangs would otherwise hide all the others.
#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "base/process/child.hpp"
#include "base/process/scratch.hpp"
#include "devices/selector.hpp"
#include "runtime/opencl/live_device.hpp"

namespace clpc::device_tool {

/// How a child process finds a device again.
struct DeviceAddress {
  /// A folder with this driver's `.icd` file alone; empty for the environment as it is.
  std::string vendors;
  std::size_t platform = 0;
  std::size_t device = 0;
  /// In `Machine::platforms`.
  std::size_t listed_platform = 0;

  /// Loads the driver, so call it in a child.
  const detail::LiveDevice& open() const;

  template <class Self, class Visit>
  static void with_fields(Self& self, Visit visit) {
    visit(self.vendors, self.platform, self.device, self.listed_platform);
  }
};

class Survey {
 public:
  /// Warns of each driver that cannot start. Throws if no platform is left.
  Survey(std::chrono::seconds time_limit, std::ostream& log);

  /// Numbered as a program that loads all drivers sees them. Any that it would not see come last.
  const devices::Machine& machine() const { return machine_; }

  /// The devices of all platforms. These two are parallel.
  const std::vector<devices::Description>& devices() const { return devices_; }
  const std::vector<DeviceAddress>& addresses() const { return addresses_; }

 private:
  void add_platform(devices::Platform platform, const DeviceAddress& address);

  process::ScratchFolder scratch_;
  devices::Machine machine_;
  std::vector<devices::Description> devices_;
  std::vector<DeviceAddress> addresses_;
};

}  // namespace clpc::device_tool

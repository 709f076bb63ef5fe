// Finding this machine's devices without loading a driver into this process. Each driver starts in
// a child of its own, since one that crashes or hangs would otherwise hide all the others.
#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "opencl/device_facts.hpp"
#include "opencl/selector.hpp"
#include "process/child.hpp"
#include "process/scratch.hpp"
#include "tool/description.hpp"

namespace clpc::tool {

/// How a child process finds a device again.
struct DeviceAddress {
  /// A folder with this driver's `.icd` file alone; empty for the environment as it is.
  std::string vendors;
  std::size_t platform = 0;
  std::size_t device = 0;

  /// Loads the driver, so call it in a child.
  const detail::DeviceFacts& open() const;
};

/// The folder in which drivers are registered, and its `.icd` files, by absolute path.
std::vector<std::string> registry_paths();

class Survey {
 public:
  /// Warns of each driver that cannot start. Throws if no platform is left.
  Survey(std::chrono::seconds time_limit, std::ostream& log);

  /// Numbered as a program that loads all drivers sees them. Any that it would not see come last.
  const Json& platforms() const { return platforms_; }

  /// These two are parallel.
  const std::vector<detail::DeviceSummary>& summaries() const { return summaries_; }
  const std::vector<DeviceAddress>& addresses() const { return addresses_; }

 private:
  void add_platform(Json platform, const DeviceAddress& address);

  process::ScratchFolder scratch_;
  Json platforms_ = Json::array();
  std::vector<detail::DeviceSummary> summaries_;
  std::vector<DeviceAddress> addresses_;
};

}  // namespace clpc::tool

// The second stage: devices, grouped by the definitions that `--vendor-define` gives them.
#pragma once

#include "compiler/pipeline/sources.hpp"

namespace clpc::compiler {

/// A group of devices, with the program as they see it.
struct DeviceGroup {
  /// Empty for all devices whose vendor has no definitions.
  std::string vendor;
  /// Keeps other devices from its source and SPIR-V.
  std::vector<bundle::Setting> conditions;
  /// With the targets that these devices can load.
  Plan plan;
  /// The files, with the variant's and the vendor's definitions.
  std::vector<Input> files;

  /// For messages.
  std::string name() const { return vendor.empty() ? "other devices" : vendor + " devices"; }

  /// Devices that no target is for still get the source, which must be read as something.
  Plan plan_for_reading(std::ostream& log) const;
};

/// The first is that of no vendor.
std::vector<DeviceGroup> find_device_groups(const Sources& sources, const Definitions& variant,
                                            const Plan& plan);

/// The plan with SPIR-V among its targets.
Plan with_spirv(Plan plan, std::ostream& log);

}  // namespace clpc::compiler

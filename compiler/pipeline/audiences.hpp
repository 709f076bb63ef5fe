// Devices, grouped by the definitions that `--vendor-define` gives them.
#pragma once

#include "pipeline/analysis.hpp"

namespace clpc::compiler {

/// A group of devices, with the program as they see it.
struct Audience {
  /// Empty for all devices whose vendor has no definitions.
  std::string vendor;
  /// Keeps other devices from its source and SPIR-V.
  std::vector<format::Setting> conditions;
  /// With the targets that these devices can load.
  Plan plan;
  /// For each file.
  std::vector<Input> inputs;
  std::vector<Analysis> analyses;

  /// For messages.
  std::string name() const { return vendor.empty() ? "other devices" : vendor + " devices"; }
};

/// Analyses and checks each file for each audience. The first is that of no vendor.
std::vector<Audience> analyse_for_audiences(const std::vector<Input>& inputs, const Plan& plan,
                                            std::ostream& log);

/// Each file's interface, for all audiences together. Throws if they disagree on a signature.
std::vector<Interface> file_interfaces(const std::vector<Audience>& audiences, std::ostream& log);

/// The whole program's. Throws if it has no kernel, or one kernel twice.
Interface program_interface(const std::vector<Input>& inputs, const std::vector<Interface>& files,
                            std::ostream& log);

/// The plan with SPIR-V among its targets.
Plan with_spirv(Plan plan, std::ostream& log);

}  // namespace clpc::compiler

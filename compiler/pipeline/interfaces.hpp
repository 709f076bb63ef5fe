// The third stage: each file is analysed and checked, and all groups agree on one interface.
#pragma once

#include "compiler/pipeline/analysis.hpp"
#include "compiler/pipeline/device_groups.hpp"

namespace clpc::compiler {

struct AnalysedGroup : DeviceGroup {
  /// For each file.
  std::vector<Analysis> analyses = {};
  /// For each target, what its images must ask of a device's macros.
  std::vector<std::vector<bundle::Setting>> macro_conditions = {};
};

struct AnalysedProgram {
  std::vector<AnalysedGroup> groups;
  /// Each file's, for all groups together.
  std::vector<Interface> file_interfaces;
  Interface interface;
};

/// Throws on errors, if groups disagree on a signature, and unless each kernel is there once.
AnalysedProgram analyse_program(const std::vector<DeviceGroup>& groups, std::ostream& log);

}  // namespace clpc::compiler

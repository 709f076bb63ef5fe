// The first stage: one interface for all targets, and what depends on the device.
#pragma once

#include <map>

#include "frontend/frontend.hpp"
#include "pipeline/plan.hpp"
#include "targets/source/layout_checks.hpp"

namespace clpc::compiler {

struct Analysis {
  Interface interface;
  std::map<std::string, KernelDependence> dependences;
  /// The includes that the preprocessor followed, in any branch.
  Preprocessing observed;
  /// For each of the plan's targets.
  std::vector<std::vector<MacroUse>> macro_uses;
};

/// Throws if the program has errors or no kernel, or if targets disagree on a signature.
Analysis analyse(const Input& input, const Plan& plan, std::ostream& log);

}  // namespace clpc::compiler

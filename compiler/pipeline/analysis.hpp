// For one file: one interface for all targets, and what depends on the device.
#pragma once

#include <map>

#include "compiler/frontend/frontend.hpp"
#include "compiler/pipeline/plan.hpp"
#include "compiler/source/confirmation.hpp"
#include "compiler/source/layout_checks.hpp"

namespace clpc::compiler {

struct Analysis {
  Interface interface;
  std::map<std::string, KernelDependence> dependences;
  /// From every branch.
  source::Hints hints;
  /// For each of the plan's targets.
  std::vector<std::vector<MacroUse>> macro_uses;
  /// One for each way through the file that compiles. The first is the first target's.
  std::vector<Reading> readings;
};

/// Throws if the file has errors, or if targets disagree on a signature.
/// The observer sees the parse for the first target.
Analysis analyse(const Input& input, const Plan& plan, ParseObserver& observer, std::ostream& log);

/// Whether two of the plan's targets differ only in a processor that the file does not ask about.
bool read_alike(const Analysis& analysis, const Plan& plan, std::size_t first, std::size_t second);

/// Throws, after an error that names both sides, if one launcher cannot serve both kernels.
void require_same_signatures(const Interface& first, const std::string& first_name,
                             const Interface& second, const std::string& second_name,
                             std::ostream& log);

}  // namespace clpc::compiler

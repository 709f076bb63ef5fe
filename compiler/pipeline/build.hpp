// From a source file to a bundle.
#pragma once

#include "pipeline/plan.hpp"

namespace clpc::compiler {

struct BuiltProgram {
  format::Contents contents;
  /// Every file that went into it.
  std::vector<std::string> dependencies;
};

/// Diagnostics go to `log`. Throws on errors.
BuiltProgram build_program(const std::string& name, const Input& input, const Plan& plan,
                           std::ostream& log);

}  // namespace clpc::compiler

// What one reading of a program by Clang finds.
#pragma once

#include <set>
#include <vector>

#include "compiler/checks/report/findings.hpp"
#include "compiler/checks/syntax/suppressions.hpp"

namespace clpc::compiler::checks {

/// What an error of Clang's involves that a device may lack.
enum class Subject : std::uint8_t { other, generic_pointer, double_type, half_type };

struct CompileError : Finding {
  Subject subject = Subject::other;
};

struct Survey {
  /// Clang's errors. If there are any, only the uses of features have been checked.
  std::vector<CompileError> errors;
  /// Clang's warnings, with the severity that the options give them.
  std::vector<Finding> warnings;
  /// Uses of what the profile lacks.
  std::vector<Finding> lacks;
  /// Those of all other checks but the limits.
  std::vector<Finding> findings;
  std::vector<KernelUse> kernels;
  std::vector<Suppression> suppressions;
  std::vector<std::string> files;
  std::vector<std::string> remarks;
  /// As `features_used` gives them. Only `Reading::needs` fills this.
  std::set<std::string> features;
};

}  // namespace clpc::compiler::checks

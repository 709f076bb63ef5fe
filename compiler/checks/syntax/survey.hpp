// One reading of a program by Clang, as a profile's compiler would read it.
#pragma once

#include <vector>

#include "checks/findings.hpp"
#include "checks/profile.hpp"
#include "frontend/frontend.hpp"

namespace clpc::compiler::checks {

enum class Reading : std::uint8_t {
  /// With all checks.
  strict,
  /// The compiler has every extension, while `#if` sees only the profile's. This gives a whole
  /// syntax tree of a program that uses what the profile lacks.
  lenient,
  /// Strict, but without the checks that only warn.
  errors_only,
};

/// A `clpc: ignore` comment.
struct Suppression {
  std::string file;
  /// 0 for the whole file.
  unsigned line = 0;
  /// Empty for any name.
  std::vector<std::string> names;
};

struct Survey {
  /// Clang's errors. If there are any, only the uses of features have been checked.
  std::vector<Finding> errors;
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
};

/// `units` are the files that are linked into the program.
Survey survey(const std::vector<Input>& units, const Profile& profile, Reading reading);

}  // namespace clpc::compiler::checks

// One reading of a program by Clang, as a profile's compiler would read it.
#pragma once

#include <memory>

#include "compiler/checks/syntax/profile.hpp"
#include "compiler/checks/syntax/survey.hpp"
#include "compiler/frontend/frontend.hpp"

namespace clpc::compiler::checks {

enum class Reading : std::uint8_t {
  /// With all checks.
  strict,
  /// The compiler has every extension, while `#if` sees only the profile's. This gives a whole
  /// syntax tree of a program that uses what the profile lacks.
  lenient,
  /// Strict, but without the checks that only warn.
  errors_only,
  /// The same, and the features that it uses or lacks.
  needs,
};

/// `units` are the files that are linked into the program.
Survey survey(const std::vector<Input>& units, const Profile& profile, Reading reading);

/// Finds in another's parse of one file what `Reading::errors_only` would.
struct SharedSurvey : ParseObserver {
  void before(clang::CompilerInstance& compiler) override;
  void after(clang::CompilerInstance& compiler) override;

  Survey found;
  std::shared_ptr<void> listener;
};

}  // namespace clpc::compiler::checks

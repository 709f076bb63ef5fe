// Checking one program against one profile.
#pragma once

#include "compiler/checks/report/findings.hpp"
#include "compiler/checks/syntax/profile.hpp"
#include "compiler/checks/syntax/survey.hpp"
#include "compiler/frontend/frontend.hpp"

namespace clpc::compiler::checks {

/// For a program that compiles.
using FurtherChecks = std::vector<Finding> (*)(const std::vector<Input>& units,
                                               const Profile& profile);

/// `units` are the files that are linked into the program, with the same options. The findings have
/// their final severities, and none is one that the options or a comment turn off.
Report check_program(const std::vector<Input>& units, const Profile& profile,
                     FurtherChecks further);

/// From a survey of a file that compiles: only the errors that a compiler lets through. The
/// findings have yet to be given to `settle_severities`.
Report find_unreported_errors(const Survey& found, const Profile& profile);

/// Applies the -W options that name a check. `for_warnings` is what becomes of other warnings.
void settle_severities(Report& report, const SourceOptions& options, Severity for_warnings);

}  // namespace clpc::compiler::checks

// The ways to write a report.
#pragma once

#include <string>

#include "compiler/checks/report/findings.hpp"

namespace clpc::compiler::checks {

/// As a compiler prints its diagnostics.
std::string as_text(const Report& report, bool colour);
/// "1 error and 2 warnings", or nothing.
std::string summary_line(const Report& report);
/// Workflow commands of GitHub Actions.
std::string as_annotations(const Report& report);
/// Each kernel's resources beside each profile's limits.
std::string resource_table(const Report& report);

const char* name_of(Severity severity);
/// The message, profiles, variants and fix, each on a line.
std::string explanation(const Finding& finding);
/// Relative to the current folder if it is within that, since CI services want it so.
std::string repository_path(const std::string& path);
/// From 1, in characters.
unsigned character_column(const Location& location);

}  // namespace clpc::compiler::checks

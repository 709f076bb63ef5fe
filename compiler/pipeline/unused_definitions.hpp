// A misspelt `-DTIEL=32` changes nothing, and no compiler says so.
#pragma once

#include "compiler/checks/report/findings.hpp"
#include "compiler/pipeline/sources.hpp"

namespace clpc::compiler {

/// The names of `-D`, `--variant` and `--vendor-define` that no branch of the files has, in any
/// variant. If other files get the same options, only those that are nearly a name of these files.
checks::Report find_unused_definitions(const Sources& sources, const Plan& plan);

}  // namespace clpc::compiler

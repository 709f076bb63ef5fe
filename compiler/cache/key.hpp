// All that decides what a compilation gives, as bytes.
#pragma once

#include "compiler/pipeline/sources.hpp"

namespace clpc::compiler {

/// This program, its libraries, and the header of built-ins.
std::vector<std::string> compiler_files();

/// What all programs of one command share: clpc, the targets and their tools. Empty if clpc
/// cannot tell which clpc it is.
std::string plan_key(const Plan& plan, const ToolSettings& tools);

/// The options, and the text of each file with all that it includes by name, in any branch.
std::string program_key(const Sources& sources);

}  // namespace clpc::compiler

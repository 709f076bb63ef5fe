// The commands that run an application or hand on a recording. None of them needs LLVM.
#pragma once

#include <optional>

#include "tools/application/commands.hpp"
#include "tools/command_line/arguments.hpp"

namespace clpc::tools {

/// Gives the application's exit status, unless it has a failure of its own.
int prune(const RunOptions& options, std::ostream& log);

void ship(const Arguments& arguments, std::ostream& log);
void merge_recordings(const Arguments& arguments, std::ostream& log);

/// Gives the exit status if the command line is `record`, `replay` or `prune`.
std::optional<int> run_application(const std::vector<std::string>& command);

}  // namespace clpc::tools

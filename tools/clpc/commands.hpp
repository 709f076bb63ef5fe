// clpc's commands. Results go to `out`, and diagnostics to `log`.
#pragma once

#include <ostream>

#include "base/failure.hpp"
#include "tools/command_line/arguments.hpp"

namespace clpc::tools {

base::Status compile(const Arguments& arguments, std::ostream& log);
/// `-E` and `-S`, to the output or else to the standard output.
base::Status print_text(const Arguments& arguments, std::ostream& log);
/// Findings as text go to `log`, like a compiler's, and all else to `out`.
base::Status check(const Arguments& arguments, std::ostream& out, std::ostream& log);
void inspect(const Arguments& arguments, std::ostream& out);
void inspect_recording(const Arguments& arguments, std::ostream& out);
base::Status precompile(const Arguments& arguments, std::ostream& log);
/// Gives 1 if it finds anything, and else the application's exit status.
int sanitize(const Arguments& arguments, std::ostream& out, std::ostream& log);
void instrument(const Arguments& arguments);

/// The whole program, on the standard streams. Gives its exit status.
int run_clpc(const std::vector<std::string>& words, TargetTable targets);

}  // namespace clpc::tools

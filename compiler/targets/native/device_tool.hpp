// Running clpc-device. Drivers never load into clpc, since they bring their own LLVM.
#pragma once

#include <ostream>
#include <string>
#include <vector>

namespace clpc::compiler {

/// Beside this program, or else on `PATH`. Throws if it is missing.
std::string device_tool_path();

/// Copies what it prints to `log`, but throws its error, with its exit status.
void run_device_tool(std::vector<std::string> arguments, std::ostream& log);

}  // namespace clpc::compiler

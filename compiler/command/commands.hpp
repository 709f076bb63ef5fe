// clpc's commands. Results go to `out`, and diagnostics to `log`.
#pragma once

#include <ostream>

#include "command/arguments.hpp"
#include "process/failure.hpp"

namespace clpc::compiler {

process::Status compile(const Arguments& arguments, std::ostream& log);
/// Findings as text go to `log`, like a compiler's, and all else to `out`.
process::Status check(const Arguments& arguments, std::ostream& out, std::ostream& log);
void inspect(const Arguments& arguments, std::ostream& out);
void merge(const Arguments& arguments);
void show_caches(const Arguments& arguments, std::ostream& out);
void list_devices(const Arguments& arguments, std::ostream& out, std::ostream& log);

}  // namespace clpc::compiler

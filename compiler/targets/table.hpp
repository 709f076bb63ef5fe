#pragma once

#include "targets/target.hpp"

namespace clpc::compiler {

/// The targets that these values of `-t` stand for, each once. Throws on an unknown one.
Targets find_targets(const std::vector<std::string>& names, const ToolSettings& settings);

/// Every kind of target, with whether this machine can build it and what it lacks if not.
void print_targets(const ToolSettings& settings, std::ostream& out);

}  // namespace clpc::compiler

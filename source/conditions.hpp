// Conditions that come out the same in every OpenCL compiler.
#pragma once

#include <optional>

#include "source/macro_table.hpp"

namespace clpc::source {

/// Whether the branch that the directive opens is taken, if it is reached. Nothing if that can
/// depend on the driver, or on definitions at load time.
std::optional<bool> certain_outcome(const Directive& directive, const MacroTable& macros,
                                    Dialect dialect);

}  // namespace clpc::source

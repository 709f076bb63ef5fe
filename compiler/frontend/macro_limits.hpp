// A few lines of macros that each use the next twice would take for ever, or all memory.
#pragma once

#include <stdexcept>

namespace clang {
class CompilerInstance;
}

namespace clpc::compiler {

/// Its text is a whole diagnostic. Clang has no way to stop in the middle of an expansion, so this
/// is thrown through it, which leaves the compiler unfit even to be destroyed.
struct MacroLimitReached : std::runtime_error {
  using runtime_error::runtime_error;
};

/// Call it before the compiler runs an action.
void limit_macros(clang::CompilerInstance& compiler);

/// Whether this process has thrown `MacroLimitReached`. Getting there takes seconds, and memory
/// that is never freed, so readings that only serve a hint should then be left out.
bool has_reached_macro_limit();

}  // namespace clpc::compiler

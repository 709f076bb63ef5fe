// Placeholders for what is not a built-in function.
#pragma once

#include "compiler/targets/spirv/binary/placeholders.hpp"

namespace llvm {
class Module;
}

namespace clpc::compiler::spirv {

/// The back end merges two integer casts into a mask of the wrong width.
void hide_integer_casts(llvm::Module& module, Placeholders& placeholders);

/// The back end keeps a private variable's alignment in a signed byte, so 128 and more are lost.
void mark_large_alignments(llvm::Module& module, Placeholders& placeholders);

/// Turns the debug information into OpLine, the only form of it that needs no extension.
void mark_lines(llvm::Module& module, Placeholders& placeholders);

}  // namespace clpc::compiler::spirv

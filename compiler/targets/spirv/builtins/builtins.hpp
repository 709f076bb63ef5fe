#pragma once

#include "compiler/targets/spirv/binary/placeholders.hpp"

namespace llvm {
class Module;
}

namespace clpc::compiler::spirv {

/// Replaces the calls of those built-in functions that the back end lacks or gets wrong.
void translate_builtins(llvm::Module& module, Placeholders& placeholders);

}  // namespace clpc::compiler::spirv

#pragma once

#include "compiler/frontend/source_options.hpp"

namespace llvm {
class Module;
}

namespace clpc::compiler::spirv {

/// Turns Clang's IR into IR that the back end translates correctly. docs/spirv.md lists the steps.
void prepare(llvm::Module& module, const SourceOptions& options);

}  // namespace clpc::compiler::spirv

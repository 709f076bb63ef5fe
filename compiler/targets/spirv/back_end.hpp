#pragma once

#include <llvm/IR/Module.h>

#include "targets/spirv/validation.hpp"

namespace clpc::compiler::spirv {

/// Runs LLVM's SPIR-V back end for version 1.`minor`. That leaves the module unusable.
Words run_back_end(llvm::Module& module, unsigned minor);

}  // namespace clpc::compiler::spirv

#pragma once

#include "targets/spirv/module.hpp"

namespace clpc::compiler::spirv {

/// Corrects what LLVM's back end writes. docs/spirv.md lists the repairs.
void repair_module(Module& module);

}  // namespace clpc::compiler::spirv

#pragma once

#include "compiler/targets/spirv/binary/module.hpp"

namespace clpc::compiler::spirv {

/// The back end gives the null event surplus operands, and no parser gets past them.
Words trim_null_constants(const Words& words);

/// Corrects what LLVM's back end writes. docs/spirv.md lists the repairs.
void repair_module(Module& module);

}  // namespace clpc::compiler::spirv

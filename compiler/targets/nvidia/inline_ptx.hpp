// A program's `asm` may use any instruction that the driver takes, and only ptxas knows which
// version of PTX each needs.
#pragma once

#include <llvm/IR/Module.h>

#include "compiler/backend/target.hpp"
#include "compiler/targets/nvidia/toolkit.hpp"
#include "devices/tools/ptxas.hpp"

namespace clpc::compiler::nvidia {

bool has_inline_ptx(const llvm::Module& module);

/// For where there is no ptxas to ask.
void raise_to_newest_version(std::string& ptx);

/// Raises the text's version as far as ptxas asks, and no further, so that old drivers take it.
devices::Cubin assemble_raising_version(std::string& ptx, const Toolkit& toolkit,
                                        const Architecture& architecture,
                                        const std::string& options, const ToolSettings& settings);

}  // namespace clpc::compiler::nvidia

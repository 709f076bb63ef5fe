#pragma once

#include <llvm/IR/Function.h>

namespace clpc::compiler::nvidia {

/// Respells optimised code where LLVM's back end would choose other instructions than the driver
/// does: slower ones, or ones that round differently.
void choose_instructions(llvm::Function& function);

}  // namespace clpc::compiler::nvidia

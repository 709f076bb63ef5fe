#pragma once

#include "compiler/instrumenting/kernel.hpp"

namespace clpc::compiler::instrumenting {

std::vector<llvm::CallInst*> find_barriers(llvm::Function& function);

/// A driver may hang or do anything if only some work-items reach a barrier. So this gives the
/// kernel a single barrier, to which each work-item comes wherever it would wait or return. There
/// the group votes on which of the user's barriers is to be passed, and whoever is not at that one
/// reports it and stays.
void guard_barriers(Kernel& kernel);

}  // namespace clpc::compiler::instrumenting

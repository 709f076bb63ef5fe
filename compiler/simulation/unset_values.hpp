// Variables and components that are used though no path through the kernel sets them.
#pragma once

#include <llvm/IR/Module.h>

#include "compiler/simulation/suspicion.hpp"

namespace clpc::compiler::simulation {

/// Gives each number and vector a first value that stands for "not set". Call it before mem2reg.
void mark_unset_variables(llvm::Module& module);

/// Such a value counts once it is stored outside the work-item, or decides a branch or an address.
void find_unset_values(llvm::Function& kernel, std::vector<Suspicion>& found);

}  // namespace clpc::compiler::simulation

// With every function inlined, a pointer can be followed from its object to each use.
#pragma once

#include <llvm/IR/Module.h>

namespace clpc::compiler::instrumenting {

/// In instructions. It is above the limit if the function is recursive.
std::uint64_t size_once_inlined(const llvm::Function& function, std::uint64_t limit);

/// Drops the kernels that are not wanted. Variables stay in memory, and lose their lifetimes.
void inline_into_kernels(llvm::Module& module, llvm::function_ref<bool(llvm::Function&)> is_wanted);

}  // namespace clpc::compiler::instrumenting

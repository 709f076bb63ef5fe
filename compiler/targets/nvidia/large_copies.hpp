#pragma once

#include <llvm/IR/Module.h>

namespace clpc::compiler::nvidia {

/// The back end copies a large struct byte by byte, and a small one in the widest words that its
/// alignment allows. So this makes many small copies of each large one. False if there is none.
bool split_large_copies(llvm::Module& module);

}  // namespace clpc::compiler::nvidia

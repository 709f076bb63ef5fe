#pragma once

#include <llvm/IR/Module.h>

namespace clpc::compiler::nvidia {

/// The cache of `constant` memory gives a warp one address at a time. So where work-items read
/// different elements of a table, this has them read a copy in global memory, whose cache serves
/// them all at once. False if there is no such read.
bool move_scattered_table_reads(llvm::Module& module);

}  // namespace clpc::compiler::nvidia

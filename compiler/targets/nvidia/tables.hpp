#pragma once

#include <llvm/IR/Module.h>

namespace clpc::compiler::nvidia {

/// The cache of `constant` memory gives a warp one address at a time. So where work-items read
/// different elements of a table, this has them read a copy in global memory, whose cache serves
/// them all at once. False if there is no such read.
bool move_scattered_table_reads(llvm::Module& module);

/// If a kernel takes a `constant` pointer, ptxas 13.0 can move a table to global memory for sm_90.
/// It then keeps only 32 bits of the address in `ld.const %r, [table+8]`, and the read faults. So
/// in such a program every table's address goes through a register.
std::string with_tables_read_by_register(const std::string& ptx);

}  // namespace clpc::compiler::nvidia

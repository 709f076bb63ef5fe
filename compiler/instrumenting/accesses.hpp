// Where a kernel touches memory.
#pragma once

#include <llvm/IR/ValueHandle.h>

#include <set>

#include "compiler/instrumenting/kernel.hpp"

namespace clpc::compiler::instrumenting {

/// One instruction has two of these if it copies.
struct Access {
  llvm::Instruction* instruction;
  /// The operand that is its pointer.
  unsigned operand;
  /// A handle, since it may be the result of a read that gets a guard.
  llvm::TrackingVH<Value> size;
  std::uint64_t alignment;
  /// It reads, and uses what it finds.
  bool needs_value;
  bool writes;
  /// An atomic access, or a volatile read.
  bool is_atomic = false;
  /// Bytes that it adds to the pointer. Null for none.
  Value* offset = nullptr;

  Value* pointer() const { return instruction->getOperand(operand); }
  /// 0 unless the size is a constant.
  std::uint64_t fixed_size() const;
};

/// Clang reads a whole vector to get or set one component. This makes an access of that component.
void narrow_vector_accesses(llvm::Function& function);

/// Makes a loop of each asynchronous copy, and a barrier of each wait for one.
void expand_asynchronous_copies(Kernel& kernel);

struct Accesses {
  std::vector<Access> accesses;
  /// Whatever else is given a pointer: "asm", or a function's name in quotes.
  std::set<std::string> others;
};

Accesses find_accesses(llvm::Function& function);

}  // namespace clpc::compiler::instrumenting

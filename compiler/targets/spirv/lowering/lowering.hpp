// Rewrites Clang's IR into the part of LLVM that the writer has rules for.
#pragma once

namespace llvm {
class Module;
}

namespace clpc::compiler::spirv {

/// The first steps, which leave only what kernels use, with their variables in registers.
void simplify(llvm::Module& module);

/// Unrolls completely each loop of a known count that has `#pragma unroll`.
void unroll_loops(llvm::Module& module);

/// All the steps below, for a simplified module and SPIR-V 1.`minor`.
void lower(llvm::Module& module, unsigned minor);

/// Replaces the built-ins and intrinsics that are only arithmetic with that arithmetic.
void expand_arithmetic(llvm::Module& module);

/// Replaces `memset`, `memmove` and structs that are passed by value with loads, stores and copies.
void expand_memory_operations(llvm::Module& module);

/// Splits the tables that are too long for one instruction, and breaks cycles between variables.
void reshape_initialisers(llvm::Module& module);

/// Before 1.4 no instruction says that a sum cannot overflow, and Intel's CPU runtime overruns
/// `for (int i = 0; i <= n; ++i)` if it may. This says so with a branch to `unreachable`.
void guard_loop_counters(llvm::Module& module);

}  // namespace clpc::compiler::spirv

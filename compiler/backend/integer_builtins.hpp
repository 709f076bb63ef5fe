#pragma once

namespace llvm {
class Module;
}

namespace clpc::compiler {

/// Replaces the functions of cl_khr_integer_dot_product and cl_khr_extended_bit_ops with
/// arithmetic.
void expand_integer_builtins(llvm::Module& module);

}  // namespace clpc::compiler

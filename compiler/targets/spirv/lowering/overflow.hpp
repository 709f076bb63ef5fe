#pragma once

namespace llvm {
class WithOverflowInst;
}

namespace clpc::compiler::spirv {

/// Replaces the intrinsic behind `__builtin_add_overflow` and its kin with plain arithmetic.
void expand_overflow(llvm::WithOverflowInst& call);

}  // namespace clpc::compiler::spirv

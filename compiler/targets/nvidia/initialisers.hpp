#pragma once

namespace llvm {
class Module;
}

namespace clpc::compiler::nvidia {

/// LLVM writes a vector of three into a variable's initialiser without the fourth element's room,
/// so all that follows it is out of place. This makes each a vector of four.
void pad_vectors_in_initialisers(llvm::Module& module);

}  // namespace clpc::compiler::nvidia

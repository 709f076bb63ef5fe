#pragma once

#include <llvm/IR/Instruction.h>

#include <string>

namespace clpc::compiler::simulation {

/// A finding, while its places are still instructions.
struct Suspicion {
  const char* check;
  const llvm::Instruction* place;
  std::string message;
  const llvm::Instruction* other_place = nullptr;
  std::string note = {};
};

}  // namespace clpc::compiler::simulation

#pragma once

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>

namespace clpc::compiler {

/// A function's loops, and how values change in them. It holds while the control flow stays as it
/// is.
struct LoopAnalyses {
  explicit LoopAnalyses(llvm::Function& function)
      : dominators{function},
        loops{dominators},
        functions{function.getParent()->getTargetTriple()},
        library{functions},
        assumptions{function},
        evolution{function, library, assumptions, dominators, loops} {}

  llvm::DominatorTree dominators;
  llvm::LoopInfo loops;
  llvm::TargetLibraryInfoImpl functions;
  llvm::TargetLibraryInfo library;
  llvm::AssumptionCache assumptions;
  llvm::ScalarEvolution evolution;
};

}  // namespace clpc::compiler

// A driver acts on `#pragma unroll` when it compiles source, and may take SPIR-V for code that has
// been through that. PoCL would then leave the arrays that such loops index in memory.
//
// LLVM's own pass also unrolls loops of unknown length, with integer types that SPIR-V lacks.
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

#include "compiler/backend/loop_analyses.hpp"
#include "compiler/targets/spirv/lowering/lowering.hpp"

namespace clpc::compiler::spirv {
namespace {

/// In instructions of the unrolled loop. It is about LLVM's limit, for code that is not optimised.
constexpr std::uint64_t largest_size = 32768;

/// The most times that the loop's header runs, if some exit comes after a known number. Else zero.
unsigned count_of(const llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
  llvm::SmallVector<llvm::BasicBlock*> exiting;
  loop.getExitingBlocks(exiting);
  const bool is_known = llvm::any_of(exiting, [&](const llvm::BasicBlock* block) {
    return evolution.getSmallConstantTripCount(&loop, block) != 0;
  });
  return is_known ? evolution.getSmallConstantMaxTripCount(&loop) : 0;
}

/// Zero unless the loop asks to be unrolled completely, and can be.
unsigned copies_of(const llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
  const bool asks = llvm::hasUnrollTransformation(&loop) == llvm::TM_ForcedByUser;
  const unsigned count = asks ? count_of(loop, evolution) : 0;
  if (count == 0) {
    return 0;
  }
  std::uint64_t size = 0;
  for (const llvm::BasicBlock* block : loop.blocks()) {
    size += block->size();
  }
  // In a `for` loop, the header runs once more than the body.
  const unsigned rounds = count - 1;
  const std::optional<int> factor =
      llvm::getOptionalIntLoopAttribute(&loop, "llvm.loop.unroll.count");
  const bool asks_for_part = factor && std::cmp_less(*factor, rounds);
  return !asks_for_part && size * rounds <= largest_size ? count : 0;
}

/// Inner loops first. True if it unrolled any.
bool unroll_once(llvm::Function& function) {
  LoopAnalyses analyses{function};
  auto& [dominators, loops, functions, library, assumptions, evolution] = analyses;
  const llvm::TargetTransformInfo target{function.getDataLayout()};
  llvm::OptimizationRemarkEmitter remarks{&function, nullptr};
  bool has_unrolled = false;
  const auto outer_first = loops.getLoopsInPreorder();
  for (llvm::Loop* loop : llvm::reverse(outer_first)) {
    llvm::UnrollLoopOptions options{};
    options.Count = copies_of(*loop, evolution);
    if (options.Count != 0) {
      llvm::simplifyLoop(loop, &dominators, &loops, &evolution, &assumptions, nullptr, false);
      llvm::formLCSSARecursively(*loop->getOutermostLoop(), dominators, &loops, &evolution);
      has_unrolled |=
          llvm::UnrollLoop(loop, options, &loops, &evolution, &dominators, &assumptions, &target,
                           &remarks, true) == llvm::LoopUnrollResult::FullyUnrolled;
    }
  }
  return has_unrolled;
}

}  // namespace

void unroll_loops(llvm::Module& module) {
  for (llvm::Function& function : module) {
    // An inner loop's count may follow from the counter of a loop that has just been unrolled.
    while (!function.isDeclaration() && unroll_once(function)) {
      llvm::EliminateUnreachableBlocks(function);
    }
  }
}

}  // namespace clpc::compiler::spirv

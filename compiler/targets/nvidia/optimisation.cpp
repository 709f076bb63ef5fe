#include "compiler/targets/nvidia/optimisation.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/NVPTXAddrSpace.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "compiler/backend/ir_steps.hpp"
#include "compiler/backend/loop_analyses.hpp"
#include "compiler/targets/nvidia/instructions.hpp"
#include "compiler/targets/nvidia/large_copies.hpp"
#include "compiler/targets/nvidia/tables.hpp"

namespace clpc::compiler::nvidia {
namespace {

void set_thresholds() {
  // A call keeps each array that it is given out of registers, and hides which memory a pointer
  // is to. NVIDIA's compiler leaves only calls of functions with thousands of instructions.
  set_llvm_option("inline-threshold", "10000");
  // A filter's window is unrolled whole, so that its weights are computed once for each row and
  // column.
  set_llvm_option("unroll-threshold", "600");
  // Only copies with no branches can be merged after that.
  set_llvm_option("two-entry-phi-node-folding-threshold", "16");
  // ptxas unrolls loops of unknown length itself, and overlaps the reads of their last rounds.
  set_llvm_option("unroll-runtime", "0");
}

bool indexes_private_array(const llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
  for (llvm::BasicBlock* block : loop.blocks()) {
    for (llvm::Instruction& instruction : *block) {
      llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction);
      if (address != nullptr && llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(address)) &&
          evolution.hasComputableLoopEvolution(evolution.getSCEV(address), &loop)) {
        return true;
      }
    }
  }
  return false;
}

/// As in `for (int i = first; i < n; i += step)`. If the sum may wrap, nobody can count the rounds.
bool has_variable_step(const llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
  const llvm::ICmpInst* test = loop.getLatchCmpInst();
  return test != nullptr && llvm::any_of(test->operands(), [&](llvm::Value* operand) {
           const auto* counter = llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution.getSCEV(operand));
           const auto* sum = llvm::dyn_cast<llvm::AddOperator>(operand);
           return counter != nullptr && counter->getLoop() == &loop && counter->isAffine() &&
                  sum != nullptr && sum->hasNoSignedWrap() &&
                  !llvm::isa<llvm::SCEVConstant>(counter->getStepRecurrence(evolution));
         });
}

/// Overlapping several rounds' reads is what makes such a loop fast, and a store would forbid it.
bool only_reads(const llvm::Loop& loop) {
  bool reads = false;
  for (const llvm::BasicBlock* block : loop.blocks()) {
    for (const llvm::Instruction& instruction : *block) {
      if (instruction.mayHaveSideEffects()) {
        return false;
      }
      reads |= instruction.mayReadFromMemory();
    }
  }
  return reads;
}

/// ptxas saves registers so that many work-groups fit at once. A stream of reads gains more from
/// having reads under way in those registers. ptxas takes this hint only with a required size.
void spend_registers_on_reads(llvm::Function& function) {
  if (function.hasFnAttribute("nvvm.reqntid")) {
    function.addFnAttr("nvvm.minctasm", "1");
  }
}

void choose_unrolling(llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
  constexpr std::size_t most_for_an_array = 2000;
  constexpr std::size_t most_in_a_short_loop = 40;
  constexpr const char* unroll_count = "llvm.loop.unroll.count";
  std::size_t size = 0;
  for (const llvm::BasicBlock* block : loop.blocks()) {
    size += block->size();
  }
  const unsigned rounds = evolution.getSmallConstantTripCount(&loop);
  if (rounds != 0 && rounds * size <= most_for_an_array && indexes_private_array(loop, evolution)) {
    // An array can be in registers only if every index is a constant.
    llvm::addStringMetadataToLoop(&loop, unroll_count, rounds);
  } else if (size <= most_in_a_short_loop && has_variable_step(loop, evolution) &&
             only_reads(loop)) {
    // ptxas leaves this one. LLVM can count its rounds if it may assume that the loop ends.
    llvm::addStringMetadataToLoop(&loop, "llvm.loop.mustprogress", 1);
    llvm::addStringMetadataToLoop(&loop, unroll_count, 4);
    spend_registers_on_reads(*loop.getHeader()->getParent());
  }
}

void choose_unrolling(llvm::Function& function) {
  LoopAnalyses analyses{function};
  for (llvm::Loop* loop : analyses.loops.getLoopsInPreorder()) {
    if (loop->isInnermost() && llvm::hasUnrollTransformation(loop) == llvm::TM_Unspecified) {
      choose_unrolling(*loop, analyses.evolution);
    }
  }
}

/// ptxas unrolls a loop only if it ends in "if this holds, go round again". LLVM's back end keeps
/// the other form, "if this holds, leave", unless the exit happens to come next.
void branch_back_on_true(llvm::Function& function) {
  LoopAnalyses analyses{function};
  for (const llvm::Loop* loop : analyses.loops.getLoopsInPreorder()) {
    llvm::BasicBlock* last = loop->getLoopLatch();
    auto* branch =
        last != nullptr ? llvm::dyn_cast<llvm::BranchInst>(last->getTerminator()) : nullptr;
    if (branch != nullptr && branch->getSuccessor(0) != loop->getHeader()) {
      llvm::IRBuilder<> builder{branch};
      llvm::InvertBranch(branch, builder);
    }
  }
}

bool is_unchanging_buffer(const llvm::Value* object) {
  const auto* argument = llvm::dyn_cast<llvm::Argument>(object);
  return argument != nullptr && argument->hasNoAliasAttr() && argument->onlyReadsMemory();
}

/// Such reads use the read-only cache, and may start before a barrier. LLVM has the same rule, but
/// follows an address for only a few steps, and an unrolled loop takes more.
void mark_unchanging_reads(llvm::Function& kernel) {
  for (llvm::Instruction& instruction : llvm::instructions(kernel)) {
    auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
    if (load == nullptr || !load->isSimple() ||
        load->getPointerAddressSpace() != llvm::NVPTXAS::ADDRESS_SPACE_GLOBAL) {
      continue;
    }
    llvm::SmallVector<const llvm::Value*> objects;
    llvm::getUnderlyingObjects(load->getPointerOperand(), objects, nullptr, 0);
    if (llvm::all_of(objects, is_unchanging_buffer)) {
      load->setMetadata(llvm::LLVMContext::MD_invariant_load,
                        llvm::MDNode::get(kernel.getContext(), {}));
    }
  }
}

/// Being volatile has kept the optimiser from making atomics into plain accesses. It would also
/// keep the back end from working out which memory a generic address is in.
void let_atomics_find_their_memory(llvm::Function& function) {
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction)) {
      update->setVolatile(false);
    } else if (auto* exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction)) {
      exchange->setVolatile(false);
    }
  }
}

/// A block that does little but read many values from global memory.
bool is_stream_of_reads(const llvm::BasicBlock& block) {
  constexpr std::size_t fewest_reads = 32;
  constexpr std::size_t most_instructions_for_each = 12;
  const std::size_t reads = llvm::count_if(block, [](const llvm::Instruction& instruction) {
    const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
    return load != nullptr && load->getPointerAddressSpace() == llvm::NVPTXAS::ADDRESS_SPACE_GLOBAL;
  });
  return reads >= fewest_reads && block.size() <= reads * most_instructions_for_each;
}

}  // namespace

void optimise(gpu::Compilation& compilation) {
  set_thresholds();
  // Far enough for loops to know their lengths and their arrays. `a || x > b` must lose its branch
  // before instcombine moves the read of `x` behind it.
  compilation.run(
      "nvvm-reflect,always-inline,function(sroa,simplifycfg,instcombine<no-verify-fixpoint>,"
      "simplifycfg),"
      "cgscc(inline,function(sroa,instcombine<no-verify-fixpoint>,simplifycfg)),globaldce,"
      "function(loop-mssa(loop-rotate,licm))");
  for (llvm::Function& function : compilation.module()) {
    if (!function.isDeclaration()) {
      choose_unrolling(function);
    }
  }
  compilation.run("default<O3>");
  if (split_large_copies(compilation.module())) {
    compilation.run("function(sroa)");
  }
  if (move_scattered_table_reads(compilation.module())) {
    compilation.run("function(instcombine<no-verify-fixpoint>,correlated-propagation),globaldce");
  }
  for (llvm::Function& function : compilation.module()) {
    if (!function.isDeclaration()) {
      branch_back_on_true(function);
    }
    choose_instructions(function);
    let_atomics_find_their_memory(function);
    if (is_kernel(function)) {
      mark_unchanging_reads(function);
    }
    if (llvm::any_of(function, is_stream_of_reads)) {
      spend_registers_on_reads(function);
    }
  }
}

}  // namespace clpc::compiler::nvidia

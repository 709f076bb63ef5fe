#include "targets/spirv/loop_guards.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace clpc::compiler::spirv {
namespace {

using llvm::APInt;

struct Counter {
  llvm::PHINode* value;
  llvm::BinaryOperator* update;
  APInt step;
};

/// The block's phi nodes that advance by a constant, and whose overflow is undefined.
std::vector<Counter> counters_of(llvm::BasicBlock& header) {
  std::vector<Counter> counters;
  for (llvm::PHINode& phi : header.phis()) {
    for (llvm::Value* next : phi.incoming_values()) {
      auto* update = llvm::dyn_cast<llvm::BinaryOperator>(next);
      if (update == nullptr || update->getOperand(0) != &phi) {
        continue;
      }
      const auto* step = llvm::dyn_cast<llvm::ConstantInt>(update->getOperand(1));
      const bool adds = update->getOpcode() == llvm::Instruction::Add;
      if (step != nullptr && (adds || update->getOpcode() == llvm::Instruction::Sub) &&
          update->hasNoSignedWrap() && !step->isMinValue(true)) {
        counters.push_back({&phi, update, adds ? step->getValue() : -step->getValue()});
      }
    }
  }
  return counters;
}

/// True for the usual `i < n`, where a driver sees by itself that the loop ends.
bool has_strict_bound(const Counter& counter) {
  const auto* branch =
      llvm::dyn_cast<llvm::BranchInst>(counter.value->getParent()->getTerminator());
  if (branch == nullptr || !branch->isConditional()) {
    return false;
  }
  const auto* test = llvm::dyn_cast<llvm::ICmpInst>(branch->getCondition());
  return test != nullptr && test->getOperand(0) == counter.value &&
         test->getPredicate() ==
             (counter.step.isNegative() ? llvm::CmpInst::ICMP_SGT : llvm::CmpInst::ICMP_SLT);
}

void guard(const Counter& counter) {
  const bool falls = counter.step.isNegative();
  const unsigned bits = counter.step.getBitWidth();
  const APInt end = falls ? APInt::getSignedMinValue(bits) : APInt::getSignedMaxValue(bits);
  llvm::Value* overflows = llvm::CmpInst::Create(
      llvm::Instruction::ICmp, falls ? llvm::CmpInst::ICMP_SLT : llvm::CmpInst::ICMP_SGT,
      counter.value, llvm::ConstantInt::get(counter.value->getType(), end - counter.step), "",
      counter.update->getIterator());
  llvm::SplitBlockAndInsertIfThen(overflows, counter.update->getIterator(), /*Unreachable=*/true);
}

}  // namespace

void guard_loop_counters(llvm::Module& module) {
  std::vector<Counter> unbounded;
  for (llvm::Function& function : module) {
    for (llvm::BasicBlock& block : function) {
      const std::vector<Counter> counters = counters_of(block);
      if (std::ranges::none_of(counters, has_strict_bound)) {
        unbounded.insert(unbounded.end(), counters.begin(), counters.end());
      }
    }
  }
  std::ranges::for_each(unbounded, guard);
}

}  // namespace clpc::compiler::spirv

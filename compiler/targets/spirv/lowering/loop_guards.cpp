#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <optional>

#include "compiler/targets/spirv/lowering/lowering.hpp"

namespace clpc::compiler::spirv {
namespace {

using llvm::APInt;

/// `update` is `value` plus a constant `step`, and its overflow is undefined.
struct Counter {
  llvm::Value* value;
  llvm::BinaryOperator* update;
  APInt step;
};

std::optional<Counter> as_step(llvm::Value* result) {
  auto* update = llvm::dyn_cast<llvm::BinaryOperator>(result);
  if (update == nullptr) {
    return std::nullopt;
  }
  const auto* step = llvm::dyn_cast<llvm::ConstantInt>(update->getOperand(1));
  const bool adds = update->getOpcode() == llvm::Instruction::Add;
  if (step == nullptr || (!adds && update->getOpcode() != llvm::Instruction::Sub) ||
      !update->hasNoSignedWrap() || step->isMinValue(true)) {
    return std::nullopt;
  }
  return Counter{update->getOperand(0), update, adds ? step->getValue() : -step->getValue()};
}

/// The block's phi nodes that advance by such a step.
std::vector<Counter> counters_of(llvm::BasicBlock& header) {
  std::vector<Counter> counters;
  for (llvm::PHINode& phi : header.phis()) {
    for (llvm::Value* next : phi.incoming_values()) {
      if (const auto counter = as_step(next); counter && counter->value == &phi) {
        counters.push_back(*counter);
      }
    }
  }
  return counters;
}

/// The bounds such as `n - 1` that the block's phi nodes are compared with. Where a counter may
/// wrap, only the bound's arithmetic shows that `i <= n - 1` ends.
std::vector<Counter> bounds_of(llvm::BasicBlock& header) {
  std::vector<Counter> bounds;
  for (llvm::PHINode& phi : header.phis()) {
    for (llvm::User* user : phi.users()) {
      if (const auto* test = llvm::dyn_cast<llvm::ICmpInst>(user)) {
        if (const auto bound = as_step(test->getOperand(test->getOperand(0) == &phi ? 1 : 0))) {
          bounds.push_back(*bound);
        }
      }
    }
  }
  return bounds;
}

/// True for the usual `i < n`, where a driver sees by itself that the loop ends.
bool has_strict_bound(const Counter& counter) {
  const auto* branch = llvm::dyn_cast<llvm::BranchInst>(
      llvm::cast<llvm::PHINode>(counter.value)->getParent()->getTerminator());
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
        std::ranges::copy(bounds_of(block), std::back_inserter(unbounded));
      }
    }
  }
  std::ranges::for_each(unbounded, guard);
}

}  // namespace clpc::compiler::spirv

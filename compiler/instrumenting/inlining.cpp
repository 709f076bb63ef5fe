#include "compiler/instrumenting/inlining.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <map>

#include "compiler/backend/ir_steps.hpp"

namespace clpc::compiler::instrumenting {
namespace {

std::uint64_t measure(const llvm::Function& function, std::uint64_t too_many,
                      std::map<const llvm::Function*, std::uint64_t>& sizes) {
  if (const auto [known, is_new] = sizes.emplace(&function, too_many); !is_new) {
    return known->second;
  }
  std::uint64_t size = function.getInstructionCount();
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (call != nullptr && call->getCalledFunction() != nullptr) {
      size += measure(*call->getCalledFunction(), too_many, sizes);
    }
  }
  sizes[&function] = std::min(size, too_many);
  return sizes[&function];
}

}  // namespace

std::uint64_t size_once_inlined(const llvm::Function& function, std::uint64_t limit) {
  std::map<const llvm::Function*, std::uint64_t> sizes;
  return measure(function, limit + 1, sizes);
}

void inline_into_kernels(llvm::Module& module,
                         llvm::function_ref<bool(llvm::Function&)> is_wanted) {
  hide_all_but_kernels(module);
  for (llvm::Function& function : module) {
    if (!function.isDeclaration() && !(is_kernel(function) && is_wanted(function))) {
      function.setLinkage(llvm::GlobalValue::InternalLinkage);
      function.setComdat(nullptr);
      always_inline(function);
    }
  }
  run_passes(module, "globaldce,always-inline,globaldce");
  for (llvm::Function& function : module) {
    if (!function.isDeclaration()) {
      llvm::EliminateUnreachableBlocks(function);
    }
    for (llvm::Instruction& instruction :
         llvm::make_early_inc_range(llvm::instructions(function))) {
      if (instruction.isLifetimeStartOrEnd() ||
          llvm::isa<llvm::NoAliasScopeDeclInst>(instruction)) {
        instruction.eraseFromParent();
      }
    }
  }
}

}  // namespace clpc::compiler::instrumenting

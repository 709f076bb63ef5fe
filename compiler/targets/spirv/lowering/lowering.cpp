#include "compiler/targets/spirv/lowering/lowering.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/backend/builtin_names.hpp"
#include "compiler/backend/integer_builtins.hpp"
#include "compiler/backend/ir_steps.hpp"

namespace clpc::compiler::spirv {
namespace {

/// PoCL 7.1 crashes on a function that takes or gives an event. The IR does not tell which
/// pointers lead to one, so no function remains.
void inline_around_events(llvm::Module& module) {
  if (std::ranges::none_of(module, [](const llvm::Function& each) {
        return source_name(each) == "wait_group_events";
      })) {
    return;
  }
  for (llvm::Function& function : module) {
    if (function.hasInternalLinkage()) {
      always_inline(function);
    }
  }
}

/// A block holds the address of its function, which SPIR-V cannot express. Calls do not use it.
void forget_block_addresses(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::User* user : llvm::make_early_inc_range(function.users())) {
      if (llvm::isa<llvm::ConstantExpr>(user) && function.getName().contains("block_invoke") &&
          !is_kernel(function)) {
        user->replaceAllUsesWith(llvm::Constant::getNullValue(user->getType()));
      }
    }
  }
}

/// The driver optimises, and knows its device. These passes make no type that Clang did not, and
/// halve the module. Clang leaves a scope by one block that dispatches on where to go next. Without
/// `jump-threading`, which undoes that, Intel's CPU runtime can vectorise the loop wrongly.
void run_plain_passes(llvm::Module& module) {
  run_passes(module,
             "always-inline,globaldce,"
             "function(mem2reg,lower-expect,lower-constant-intrinsics,jump-threading)");
  for (llvm::Function& function : module) {
    if (!function.isDeclaration()) {
      llvm::EliminateUnreachableBlocks(function);
    }
  }
}

/// Intel's CPU runtime drops some writes to a private array whose lifetime is never started. The
/// sanitizer removes Clang's markers, and the copies that clpc makes have none.
void start_every_lifetime(llvm::Module& module) {
  const auto is_marker = [](const llvm::User* user) {
    return llvm::isa<llvm::LifetimeIntrinsic>(user);
  };
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
      if (variable != nullptr && variable->getAllocatedType()->isAggregateType() &&
          llvm::none_of(variable->users(), is_marker)) {
        llvm::IRBuilder<>{variable->getNextNode()}.CreateLifetimeStart(variable);
      }
    }
  }
}

}  // namespace

void simplify(llvm::Module& module) {
  for (const auto step : {evaluate_global_constructors, hide_all_but_kernels, inline_kernel_bodies,
                          inline_around_events, forget_block_addresses, run_plain_passes}) {
    step(module);
  }
}

void lower(llvm::Module& module, unsigned minor) {
  if (minor < 4) {
    guard_loop_counters(module);
  }
  for (const auto step : {expand_integer_builtins, expand_arithmetic, expand_memory_operations,
                          reshape_initialisers, start_every_lifetime}) {
    step(module);
  }
}

}  // namespace clpc::compiler::spirv

#include "compiler/targets/spirv/preparation.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

#include "base/failure.hpp"
#include "compiler/backend/ir_steps.hpp"

namespace clpc::compiler::spirv {
namespace {

/// PoCL 7.1 crashes on a function that takes or gives an event. The IR does not tell which
/// pointers lead to one, so no function remains.
void inline_around_events(llvm::Module& module) {
  if (std::ranges::none_of(module, [](const llvm::Function& each) {
        return each.getName().starts_with("_Z17wait_group_events");
      })) {
    return;
  }
  for (llvm::Function& function : module) {
    if (function.hasInternalLinkage()) {
      always_inline(function);
    }
  }
}

/// The driver optimises again, and knows its device. LLVM's other passes make types and intrinsics
/// that SPIR-V lacks.
void simplify(llvm::Module& module) {
  run_passes(module, "always-inline,globaldce,function(mem2reg)");
}

/// The back end crashes on it.
void refuse_device_enqueue(llvm::Module& module) {
  for (const llvm::Function& function : module) {
    if (function.isDeclaration() && function.getName().starts_with("__enqueue_kernel")) {
      throw base::kernel_failure("LLVM cannot translate 'enqueue_kernel' to SPIR-V");
    }
  }
}

/// A block holds the address of its function, which SPIR-V cannot express. Calls do not use it.
void forget_block_addresses(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::User* user : llvm::make_early_inc_range(function.users())) {
      if (llvm::isa<llvm::ConstantExpr>(user) && function.getName().contains("block_invoke")) {
        user->replaceAllUsesWith(llvm::Constant::getNullValue(user->getType()));
      }
    }
  }
}

/// Otherwise the back end forbids the driver to fuse operations.
void allow_contraction(llvm::Module& module) {
  module.getOrInsertNamedMetadata("opencl.enable.FP_CONTRACT");
}

/// The parameters' names stay, for `clGetKernelArgInfo`.
void drop_local_names(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::BasicBlock& block : function) {
      block.setName("");
      for (llvm::Instruction& instruction : block) {
        instruction.setName("");
      }
    }
  }
}

constexpr void (*steps[])(llvm::Module&) = {
    refuse_global_constructors,
    refuse_device_enqueue,
    hide_all_but_kernels,
    inline_kernel_twins,
    inline_around_events,
    forget_block_addresses,
    simplify,

};

}  // namespace

void prepare(llvm::Module& module, const SourceOptions& options) {
  for (const auto step : steps) {
    step(module);
  }
  if (options.has_opencl_option("-cl-mad-enable") ||
      options.has_opencl_option("-cl-unsafe-math-optimizations") ||
      options.has_opencl_option("-cl-fast-relaxed-math")) {
    allow_contraction(module);
  }
  if (!options.debug) {
    drop_local_names(module);
  }
}

}  // namespace clpc::compiler::spirv

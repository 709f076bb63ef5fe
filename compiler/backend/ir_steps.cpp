#include "compiler/backend/ir_steps.hpp"

#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Error.h>
#include <llvm/Transforms/Utils/CtorUtils.h>
#include <llvm/Transforms/Utils/Evaluator.h>

#include "base/failure.hpp"

namespace clpc::compiler {

bool is_kernel(const llvm::Function& function) {
  return function.hasKernelCallingConv();
}

void always_inline(llvm::Function& function) {
  function.removeFnAttr(llvm::Attribute::OptimizeNone);
  function.removeFnAttr(llvm::Attribute::NoInline);
  function.addFnAttr(llvm::Attribute::AlwaysInline);
}

void inline_callers(llvm::Function& function) {
  llvm::SetVector<llvm::Function*> reached;
  reached.insert(&function);
  for (std::size_t i = 0; i < reached.size(); ++i) {
    for (llvm::User* user : reached[i]->users()) {
      auto* call = llvm::dyn_cast<llvm::CallInst>(user);
      if (call != nullptr && !is_kernel(*call->getFunction()) &&
          reached.insert(call->getFunction())) {
        always_inline(*call->getFunction());
      }
    }
  }
}

void hide_all_but_kernels(llvm::Module& module) {
  for (llvm::GlobalObject& object : module.global_objects()) {
    const auto* function = llvm::dyn_cast<llvm::Function>(&object);
    if (!object.isDeclaration() && !object.hasAppendingLinkage() &&
        (function == nullptr || !is_kernel(*function))) {
      object.setLinkage(llvm::GlobalValue::InternalLinkage);
      object.setComdat(nullptr);
    }
  }
}

void inline_kernel_bodies(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (function.getName().contains(kernel_body_prefix)) {
      always_inline(function);
    }
  }
}

void evaluate_global_constructors(llvm::Module& module) {
  constexpr const char* list_name = "llvm.global_ctors";
  if (module.getNamedGlobal(list_name) == nullptr) {
    return;
  }
  // The evaluator cannot keep a generic pointer, such as `this`, in a variable.
  run_passes(module, "function(sroa)");
  const llvm::TargetLibraryInfoImpl functions{module.getTargetTriple()};
  const llvm::TargetLibraryInfo library{functions};
  llvm::optimizeGlobalCtorsList(module, [&](std::uint32_t, llvm::Function* constructor) {
    llvm::Evaluator evaluator{module.getDataLayout(), &library};
    llvm::Constant* result = nullptr;
    if (!evaluator.EvaluateFunction(constructor, result, llvm::SmallVector<llvm::Constant*, 0>{})) {
      return false;
    }
    for (const auto& [variable, value] : evaluator.getMutatedInitializers()) {
      variable->setInitializer(value);
    }
    for (llvm::GlobalVariable* variable : evaluator.getInvariants()) {
      variable->setConstant(true);
    }
    return true;
  });
  llvm::GlobalVariable* rest = module.getNamedGlobal(list_name);
  if (rest->getValueType()->getArrayNumElements() != 0) {
    throw base::kernel_failure(
        "an object outside any function has a constructor that must run on the device, or a value "
        "that only the device can compute; give it a constant, or make it a kernel's variable");
  }
  rest->eraseFromParent();
  // Clang has made a kernel of them.
  run_passes(module, "globaldce");
}

void run_passes(llvm::Module& module, const std::string& passes, llvm::TargetMachine* machine) {
  // The C interface, since the header of the C++ one takes longer to compile than any other.
  const std::unique_ptr<LLVMOpaquePassBuilderOptions, void (*)(LLVMPassBuilderOptionsRef)> options{
      LLVMCreatePassBuilderOptions(), LLVMDisposePassBuilderOptions};
  if (LLVMErrorRef error =
          LLVMRunPasses(llvm::wrap(&module), passes.c_str(),
                        reinterpret_cast<LLVMTargetMachineRef>(machine), options.get())) {
    throw base::setup_failure(llvm::toString(llvm::unwrap(error)));
  }
}

void set_llvm_option(const char* name, const char* value) {
  llvm::cl::Option* option = llvm::cl::getRegisteredOptions().lookup(name);
  if (option == nullptr || option->addOccurrence(0, option->ArgStr, value)) {
    throw base::setup_failure(std::string{"this LLVM lacks the back end that has -"} + name);
  }
}

}  // namespace clpc::compiler

// Clang's `__builtin_sinf` and its kin become intrinsics, or calls into a C library. The back end
// gives a rough result for some, and fails on the others.
#include <llvm/IR/InstIterator.h>

#include "base/text.hpp"
#include "compiler/targets/nvidia/builtins/body.hpp"
#include "compiler/targets/nvidia/builtins/builtins.hpp"

namespace clpc::compiler::nvidia {
namespace {

constexpr const char* in_c_and_opencl =
    "acos acosh asin asinh atan atan2 atanh cbrt cos cosh erf erfc exp exp10 exp2 expm1 fdim fmod "
    "hypot ilogb ldexp lgamma log log10 log1p log2 logb nextafter pow remainder sin sinh tan tanh "
    "tgamma";

/// OpenCL's name for what the instruction computes; empty if it needs no function.
std::string opencl_name(const llvm::Instruction& instruction) {
  if (instruction.getOpcode() == llvm::Instruction::FRem) {
    return "fmod";
  }
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  if (callee == nullptr || !callee->isDeclaration() || callee->arg_empty()) {
    return {};
  }
  llvm::StringRef name = callee->getName();
  if (name.consume_front("llvm.")) {
    name = name.split('.').first;
  } else if (callee->getArg(0)->getType()->isFloatTy()) {
    name.consume_back("f");
  }
  return name == "powi" ? "pown" : base::has_word(in_c_and_opencl, name) ? name.str() : "";
}

void replace_by_call(llvm::Instruction& instruction, const std::string& name) {
  llvm::IRBuilder<> builder{&instruction};
  llvm::Type* type = instruction.getType();
  auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  const Values operands{instruction.op_begin(),
                        call != nullptr ? call->arg_end() : instruction.op_end()};
  instruction.replaceAllUsesWith(
      for_each_element(builder, type, operands, [&](const Values& elements, unsigned) {
        return call_by_name(builder, type->getScalarType(), scalar_symbol(name, elements),
                            elements);
      }));
  instruction.eraseFromParent();
}

}  // namespace

void translate_clang_maths(gpu::Compilation& compilation) {
  for (llvm::Function& function : compilation.module()) {
    for (llvm::Instruction& each : llvm::make_early_inc_range(llvm::instructions(function))) {
      if (const std::string name = opencl_name(each); !name.empty()) {
        replace_by_call(each, name);
      }
    }
  }
  compilation.run("globaldce");
}

}  // namespace clpc::compiler::nvidia

// Functions for which OpenCL allows several results. They get the driver's.
#include "compiler/targets/nvidia/builtins/body.hpp"
#include "compiler/targets/nvidia/builtins/builtins.hpp"

namespace clpc::compiler::nvidia {
namespace {

using llvm::Value;

/// The product is not fused.
Value* mix(llvm::IRBuilder<>& builder, const Values& x) {
  return builder.CreateFAdd(x[0], builder.CreateFMul(builder.CreateFSub(x[1], x[0]), x[2]));
}

Value* define_formula(Body& body) {
  llvm::IRBuilder<>& builder = body.builder;
  if (body.name == "mad24") {
    // The driver multiplies all 32 bits here, though not in `mul24`.
    return builder.CreateAdd(builder.CreateMul(body[0], body[1]), body[2]);
  }
  if (body.name == "mix") {
    return for_each_element(builder, body.type(), body.operands(),
                            [&](const Values& x, unsigned) { return mix(builder, x); });
  }
  return nullptr;
}

}  // namespace

void define_formulas(llvm::Module& module) {
  define_functions(module, define_formula);
}

}  // namespace clpc::compiler::nvidia

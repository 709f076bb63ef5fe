#include "compiler/targets/spirv/builtins/call.hpp"

#include <llvm/IR/Module.h>

#include "compiler/backend/builtin_names.hpp"

namespace clpc::compiler::spirv {

llvm::Value* emit_placeholder(llvm::IRBuilder<>& builder, Placeholders& placeholders,
                              const Placeholder& placeholder, llvm::Type* result,
                              llvm::ArrayRef<llvm::Value*> arguments) {
  llvm::SmallVector<llvm::Type*> parameters;
  for (const llvm::Value* argument : arguments) {
    parameters.push_back(argument->getType());
  }
  llvm::FunctionType* type = llvm::FunctionType::get(result, parameters, false);
  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  llvm::Function* function = nullptr;
  for (const auto& [name, known] : placeholders.instructions) {
    if (known == placeholder && module.getFunction(name)->getFunctionType() == type) {
      function = module.getFunction(name);
    }
  }
  if (function == nullptr) {
    const std::string name = "clpc.placeholder." + std::to_string(placeholders.instructions.size());
    placeholders.instructions[name] = placeholder;
    function = llvm::Function::Create(type, llvm::Function::ExternalLinkage, name, module);
    function->setCallingConv(llvm::CallingConv::SPIR_FUNC);
  }
  llvm::CallInst* call = builder.CreateCall(function, arguments);
  call->setCallingConv(llvm::CallingConv::SPIR_FUNC);
  return call;
}

NumberType number_type(const llvm::Type* type) {
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  return {type->isFPOrFPVectorTy(), type->getScalarSizeInBits(),
          vector != nullptr ? vector->getNumElements() : 1};
}

Call::Call(llvm::CallInst& instruction, Placeholders& placeholders)
    : builder{&instruction}, instruction_{instruction}, placeholders_{placeholders} {
  const std::vector<ParameterType> types = source_parameters(function());
  if (function().getName().starts_with("_Z")) {
    name = source_name_ = source_name(function());
  } else {
    name = function().getName();
  }
  if (!types.empty() && types[0].bits != 0) {
    first_type = {types[0].is_float, types[0].bits, types[0].width};
    first_is_signed = types[0].is_signed;
  }
}

llvm::Value* Call::emit(const Placeholder& placeholder, llvm::Type* result,
                        llvm::ArrayRef<llvm::Value*> arguments) {
  return emit_placeholder(builder, placeholders_, placeholder, result, arguments);
}

}  // namespace clpc::compiler::spirv

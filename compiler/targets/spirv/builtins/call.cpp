#include "targets/spirv/builtins/call.hpp"

#include <llvm/IR/Module.h>

namespace clpc::compiler::spirv {
namespace {

struct MangledScalar {
  const char* code;
  unsigned bits;
  bool is_float;
  bool is_signed;
};

constexpr MangledScalar mangled_scalars[] = {
    {"c", 8, false, true},   {"a", 8, false, true},   {"h", 8, false, false},
    {"s", 16, false, true},  {"t", 16, false, false}, {"i", 32, false, true},
    {"j", 32, false, false}, {"l", 64, false, true},  {"m", 64, false, false},
    {"Dh", 16, true, true},  {"f", 32, true, true},   {"d", 64, true, true},
};

/// Takes a length and that many characters from the front.
llvm::StringRef take_identifier(llvm::StringRef& text) {
  std::size_t length = 0;
  if (text.consumeInteger(10, length)) {
    return {};
  }
  const llvm::StringRef identifier = text.take_front(length);
  text = text.substr(length);
  return identifier;
}

/// Drops pointers, `const`, `volatile`, address spaces and `_Atomic`.
llvm::StringRef without_qualifiers(llvm::StringRef type) {
  type = type.ltrim("PKV");
  while (type.consume_front("U")) {
    take_identifier(type);
    type = type.ltrim("PKV");
  }
  return type;
}

}  // namespace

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
  llvm::StringRef mangled = instruction.getCalledFunction()->getName();
  if (!mangled.consume_front("_Z")) {
    name = mangled;
    return;
  }
  name = take_identifier(mangled);
  mangled = without_qualifiers(mangled);
  if (mangled.consume_front("Dv") && !mangled.consumeInteger(10, first_type.width)) {
    mangled.consume_front("_");
  }
  for (const MangledScalar& scalar : mangled_scalars) {
    if (mangled.starts_with(scalar.code)) {
      first_type.bits = scalar.bits;
      first_type.is_float = scalar.is_float;
      first_is_signed = scalar.is_signed;
    }
  }
}

llvm::Value* Call::emit(const Placeholder& placeholder, llvm::Type* result,
                        llvm::ArrayRef<llvm::Value*> arguments) {
  return emit_placeholder(builder, placeholders_, placeholder, result, arguments);
}

}  // namespace clpc::compiler::spirv

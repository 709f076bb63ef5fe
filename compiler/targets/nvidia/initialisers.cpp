#include "compiler/targets/nvidia/initialisers.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

namespace clpc::compiler::nvidia {
namespace {

bool is_vector_of_three(const llvm::Type* type) {
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  return vector != nullptr && vector->getNumElements() == 3;
}

bool holds_vector_of_three(const llvm::Type* type) {
  return is_vector_of_three(type) || llvm::any_of(type->subtypes(), holds_vector_of_three);
}

/// Of the same size and alignment.
llvm::Constant* padded(llvm::Constant* value) {
  llvm::Type* type = value->getType();
  std::vector<llvm::Constant*> parts;
  for (unsigned i = 0; holds_vector_of_three(type) && value->getAggregateElement(i) != nullptr;
       ++i) {
    parts.push_back(padded(value->getAggregateElement(i)));
  }
  if (parts.empty()) {
    return value;
  }
  if (type->isVectorTy()) {
    parts.push_back(llvm::Constant::getNullValue(type->getScalarType()));
    return llvm::ConstantVector::get(parts);
  }
  if (const auto* record = llvm::dyn_cast<llvm::StructType>(type)) {
    return llvm::ConstantStruct::getAnon(parts, record->isPacked());
  }
  return llvm::ConstantArray::get(llvm::ArrayType::get(parts[0]->getType(), parts.size()), parts);
}

}  // namespace

void pad_vectors_in_initialisers(llvm::Module& module) {
  for (llvm::GlobalVariable& variable : module.globals()) {
    if (variable.hasInitializer() &&
        !llvm::isa<llvm::UndefValue, llvm::ConstantAggregateZero>(variable.getInitializer())) {
      variable.replaceInitializer(padded(variable.getInitializer()));
    }
  }
}

}  // namespace clpc::compiler::nvidia

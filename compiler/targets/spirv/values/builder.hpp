// Writing instructions on typed values, into a function or into an initialiser.
#pragma once

#include <llvm/IR/Constants.h>

#include "compiler/targets/spirv/values/types.hpp"

namespace clpc::compiler::spirv {

struct Value {
  Id id = 0;
  llvm::Type* type = nullptr;
  /// For a pointer, what its SPIR-V type points to. Null stands for bytes.
  llvm::Type* pointee = nullptr;
};

/// What one module's functions and initialisers share.
struct Context {
  Context(unsigned minor, const llvm::DataLayout& its_layout, llvm::LLVMContext& its_llvm)
      : module{minor, its_layout.getPointerSizeInBits()}, layout{its_layout}, llvm{its_llvm} {}

  Module module;
  const llvm::DataLayout& layout;
  llvm::LLVMContext& llvm;
  Types types{module, layout};
  std::map<const llvm::GlobalValue*, Id> globals;
  std::map<spv::BuiltIn, Id> inputs;
  /// For each function and variable, those that it refers to.
  std::map<Id, std::set<Id>> references;
};

Id function_id(Context& context, const llvm::Function& function);

class Builder {
 public:
  /// `owner` is the function or variable that is being written. Without `code`, instructions
  /// become constants.
  Builder(Context& its_context, Id owner, Words* code)
      : context{its_context}, module{its_context.module}, owner_{owner}, code_{code} {}

  /// An instruction with a result, even if that is of type `void`.
  Value emit(Op opcode, llvm::Type* type, const Words& operands, llvm::Type* pointee = nullptr);
  /// An instruction with none.
  void perform(Op opcode, const Words& operands) { module.add(*code_, opcode, operands); }

  /// Gives an instruction or an argument its value.
  void define(const llvm::Value& source, const Value& value) { values_[&source] = value; }
  /// What was defined, a constant, or a variable's address.
  Value value_of(const llvm::Value* source);
  /// The same, with a pointer cast to bytes, as it is stored, passed and returned.
  Id plain(const llvm::Value* source) { return pointing_to(value_of(source), nullptr).id; }
  /// Leaves alone what is no pointer.
  Value pointing_to(const Value& value, llvm::Type* pointee);

  Id type_of(llvm::Type* type, llvm::Type* pointee = nullptr);
  llvm::IntegerType* integer_type(unsigned bits) const {
    return llvm::IntegerType::get(context.llvm, bits);
  }
  llvm::IntegerType* size_type() const { return context.layout.getIntPtrType(context.llvm); }

  /// In each component, if the type is a vector.
  Id number(llvm::Type* type, std::int64_t value);
  /// A 32-bit constant, such as a scope.
  template <class Enum>
  Id constant(Enum value) {
    return number(integer_type(32), word(value));
  }

  /// A scalar in each component of a vector as wide as `shape`. Leaves alone any other value.
  Value splat(const Value& value, llvm::Type* shape);
  /// `if_true` where the condition holds, and otherwise 0.
  Value from_bool(const Value& condition, llvm::Type* type, std::int64_t if_true = 1);
  Value to_bool(const Value& value);

  /// Notes that the owner refers to a function or a variable.
  Id refer_to(Id global);

  Context& context;
  Module& module;

 private:
  Id write_constant(const llvm::Constant& constant);
  Id write_aggregate(const llvm::Constant& constant);
  Value address_of(const llvm::GlobalVariable& variable);

  Id owner_;
  Words* code_;
  llvm::DenseMap<const llvm::Value*, Value> values_;
};

/// `scalar`, or a vector of them as wide as `shape`.
inline llvm::Type* shaped_like(llvm::Type* shape, llvm::Type* scalar) {
  return shape->getWithNewType(scalar);
}

inline unsigned width_of(const llvm::Type* type) {
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  return vector != nullptr ? vector->getNumElements() : 1;
}

}  // namespace clpc::compiler::spirv

// What the translations of built-in functions share.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "compiler/targets/spirv/binary/placeholders.hpp"

namespace clpc::compiler::spirv {

/// Inserts a call that will become the instruction.
llvm::Value* emit_placeholder(llvm::IRBuilder<>& builder, Placeholders& placeholders,
                              const Placeholder& placeholder, llvm::Type* result,
                              llvm::ArrayRef<llvm::Value*> arguments);

NumberType number_type(const llvm::Type* type);

/// One call of a built-in function.
class Call {
 public:
  Call(llvm::CallInst& instruction, Placeholders& placeholders);

  llvm::Type* type() const { return instruction_.getType(); }
  unsigned size() const { return instruction_.arg_size(); }
  llvm::Value* operator[](unsigned index) const { return instruction_.getArgOperand(index); }

  llvm::SmallVector<llvm::Value*> arguments() const {
    return llvm::to_vector_of<llvm::Value*>(instruction_.args());
  }
  llvm::Function& function() const { return *instruction_.getCalledFunction(); }

  llvm::Value* emit(const Placeholder& placeholder, llvm::Type* result,
                    llvm::ArrayRef<llvm::Value*> arguments);

  /// As in the source.
  llvm::StringRef name;
  /// The first parameter, or what it points to. Only the mangled name tells these.
  NumberType first_type;
  bool first_is_signed = false;
  /// Inserts before the call.
  llvm::IRBuilder<> builder;

 private:
  std::string source_name_;
  llvm::CallInst& instruction_;
  Placeholders& placeholders_;
};

/// Gives what replaces the call. For another family's function, inserts nothing and gives null.
using Translation = llvm::Value*(Call& call);

Translation translate_atomic;
Translation translate_barrier;
Translation translate_conversion;
Translation translate_vector_access;
Translation translate_group_copy;

}  // namespace clpc::compiler::spirv

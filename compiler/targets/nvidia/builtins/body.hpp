// Giving a built-in function its body.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "compiler/backend/builtin_names.hpp"

namespace clpc::compiler::nvidia {

class Body {
 public:
  explicit Body(llvm::Function& function);

  llvm::Type* type() const { return function_.getReturnType(); }
  unsigned size() const { return function_.arg_size(); }
  llvm::Value* operator[](unsigned index) const { return function_.getArg(index); }

  /// What `then` inserts runs only if the condition holds.
  void when(llvm::Value* condition, llvm::function_ref<void()> then);

  /// Calls a function of a library's, or an intrinsic, by its name.
  llvm::CallInst* call(llvm::Type* result, const std::string& function,
                       llvm::ArrayRef<llvm::Value*> arguments = {});

  /// As in the source.
  std::string name;
  std::vector<ParameterType> parameters;
  llvm::IRBuilder<> builder;

 private:
  llvm::Function& function_;
};

/// Calls `define` for each function that has no body. That gives the result, or for a `void`
/// function any value. For a function that it does not know, it gives null.
void define_functions(llvm::Module& module, llvm::function_ref<llvm::Value*(Body&)> define);

/// Inserts PTX, in which $0, $1 and so on stand for the results and then for the operands. Several
/// results are a struct. PTX with no result is taken to write memory, and any other to be pure.
llvm::Value* insert_ptx(llvm::IRBuilder<>& builder, llvm::Type* result, const std::string& text,
                        llvm::ArrayRef<llvm::Value*> operands);

}  // namespace clpc::compiler::nvidia

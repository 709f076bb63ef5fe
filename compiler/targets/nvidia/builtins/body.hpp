// Giving a built-in function its body.
//
// At most one argument of a call may insert instructions. C++ leaves the order of arguments open,
// so the PTX would depend on the compiler and the processor that clpc was built with.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "compiler/backend/builtin_names.hpp"

namespace clpc::compiler::nvidia {

using Values = std::vector<llvm::Value*>;

/// Calls a function of a library's, or an intrinsic.
llvm::CallInst* call_by_name(llvm::IRBuilder<>& builder, llvm::Type* result,
                             const std::string& function, llvm::ArrayRef<llvm::Value*> arguments);

class Body {
 public:
  explicit Body(llvm::Function& function);

  llvm::Type* type() const { return function_.getReturnType(); }
  unsigned size() const { return function_.arg_size(); }
  llvm::Value* operator[](unsigned index) const { return function_.getArg(index); }
  Values operands() const;

  /// What `then` inserts runs only if the condition holds.
  void when(llvm::Value* condition, llvm::function_ref<void()> then);

  /// `usual`, unless the condition holds. Only then does what `other` inserts run.
  llvm::Value* replaced_if(llvm::Value* condition, llvm::Value* usual,
                           llvm::function_ref<llvm::Value*()> other);

  /// A loop. `step` gets the value so far and each index below `count`, and gives the next value.
  llvm::Value* fold(llvm::Value* count, llvm::Value* initial,
                    llvm::function_ref<llvm::Value*(llvm::Value*, llvm::Value*)> step);

  llvm::CallInst* call(llvm::Type* result, const std::string& function,
                       llvm::ArrayRef<llvm::Value*> arguments = {}) {
    return call_by_name(builder, result, function, arguments);
  }

  /// Mangled.
  std::string symbol;
  /// As in the source.
  std::string name;
  std::vector<ParameterType> parameters;
  llvm::IRBuilder<> builder;

 private:
  llvm::Function& function_;
};

/// Whether the first operand points into that space. PTX calls local memory "shared", and private
/// memory "local".
llvm::Value* is_in(Body& body, const std::string& space);

/// Calls `define` for each function that has no body. That gives the result, or for a `void`
/// function any value. For a function that it does not know, it gives null.
void define_functions(llvm::Module& module, llvm::function_ref<llvm::Value*(Body&)> define);

/// Gives `compute` the operands of each element of the result in turn, with its index. An operand
/// that is no vector goes with all. Null if `compute` gives null.
llvm::Value* for_each_element(llvm::IRBuilder<>& builder, llvm::Type* result,
                              const Values& operands,
                              llvm::function_ref<llvm::Value*(Values, unsigned)> compute);

/// The symbol of the maths function that takes these scalars. A pointer is to an `int`.
std::string scalar_symbol(const std::string& name, const Values& operands);

/// Inserts PTX, in which $0, $1 and so on stand for the results and then for the operands. Several
/// results are a struct. PTX with no result is taken to be volatile, and any other to be pure.
llvm::Value* insert_ptx(llvm::IRBuilder<>& builder, llvm::Type* result, const std::string& text,
                        llvm::ArrayRef<llvm::Value*> operands, bool is_volatile = false);

}  // namespace clpc::compiler::nvidia

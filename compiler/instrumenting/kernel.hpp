// The one kernel that is being instrumented, with every function of the user's inlined into it.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <map>

#include "sanitizer/plan.hpp"

namespace clpc::compiler::instrumenting {

using llvm::Value;
using sanitizer::Fault;

/// SPIR-V and PTX number these two alike.
inline constexpr unsigned global_space = 1;
inline constexpr unsigned local_space = 3;

/// Within one of clpc's or Clang's own functions, that is where the user calls it. May be null.
const llvm::DILocation* users_location(const llvm::Instruction& instruction);

/// The kernel's line.
sanitizer::Place place_of(const llvm::Function& kernel);

class Kernel {
 public:
  /// Gives it the parameters that the plan describes. The module has the device library.
  Kernel(llvm::Function& original, sanitizer::Plan& plan);

  llvm::Function& function() const { return *function_; }
  sanitizer::Plan& plan() const { return plan_; }

  Value* header() const { return added_parameter(0); }
  Value* records() const { return added_parameter(1); }
  Value* race_tables() const { return added_parameter(2); }
  Value* marks(std::size_t index) const { return added_parameter(3 + index); }

  /// What is inserted here runs once, before any of the user's code.
  llvm::Instruction* prologue() const { return prologue_; }
  llvm::AllocaInst* add_variable(llvm::Constant* initial_value) const;

  /// The number of the site, with the instruction's place.
  llvm::ConstantInt* site(sanitizer::Site site, const llvm::Instruction& at);
  /// A phrase for the plan's gaps.
  void note_gap(const std::string& gap) const;

  /// One of the device library's.
  llvm::CallInst* call(llvm::IRBuilder<>& builder, const char* name,
                       llvm::ArrayRef<Value*> arguments = {}) const;

  /// Of a fault that is no access.
  void report(llvm::IRBuilder<>& builder, Value* site) const;
  void report(llvm::IRBuilder<>& builder, Value* site, Value* object, Value* offset,
              Value* size) const;

 private:
  Value* added_parameter(std::size_t index) const {
    return function_->getArg(static_cast<unsigned>(plan_.parameters.size() + index));
  }

  sanitizer::Plan& plan_;
  llvm::Function* function_ = nullptr;
  llvm::Instruction* prologue_ = nullptr;
  /// By their packed bytes.
  std::map<std::string, unsigned> sites_;
};

/// The calls of built-in functions, each with its name as in the source.
std::vector<std::pair<llvm::CallInst*, std::string>> builtin_calls(llvm::Function& function);

}  // namespace clpc::compiler::instrumenting

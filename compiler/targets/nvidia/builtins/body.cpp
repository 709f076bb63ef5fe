#include "compiler/targets/nvidia/builtins/body.hpp"

#include <llvm/IR/InlineAsm.h>

#include "base/text.hpp"
#include "compiler/backend/ir_steps.hpp"

namespace clpc::compiler::nvidia {
namespace {

std::vector<llvm::Type*> types_of(llvm::ArrayRef<llvm::Value*> values) {
  std::vector<llvm::Type*> types;
  for (const llvm::Value* value : values) {
    types.push_back(value->getType());
  }
  return types;
}

std::string register_class(const llvm::Type* type) {
  if (type->isFloatingPointTy()) {
    return type->isFloatTy() ? "f" : "d";
  }
  if (type->isIntegerTy(16)) {
    return "h";
  }
  return type->isIntegerTy(32) ? "r" : "l";
}

}  // namespace

Body::Body(llvm::Function& function)
    : name{source_name(function)},
      parameters{source_parameters(function)},
      builder{llvm::BasicBlock::Create(function.getContext(), "", &function)},
      function_{function} {}

void Body::when(llvm::Value* condition, llvm::function_ref<void()> then) {
  llvm::BasicBlock* taken = llvm::BasicBlock::Create(function_.getContext(), "", &function_);
  llvm::BasicBlock* after = llvm::BasicBlock::Create(function_.getContext(), "", &function_);
  builder.CreateCondBr(condition, taken, after);
  builder.SetInsertPoint(taken);
  then();
  builder.CreateBr(after);
  builder.SetInsertPoint(after);
}

llvm::CallInst* Body::call(llvm::Type* result, const std::string& function,
                           llvm::ArrayRef<llvm::Value*> arguments) {
  llvm::Module& module = *function_.getParent();
  // A function of the user's, or one that is being defined here, gives up the name.
  if (llvm::GlobalValue* other = module.getNamedValue(function);
      other != nullptr && !other->isDeclaration()) {
    other->setName(function + ".clpc");
  }
  return builder.CreateCall(
      module.getOrInsertFunction(function,
                                 llvm::FunctionType::get(result, types_of(arguments), false)),
      arguments);
}

void define_functions(llvm::Module& module, llvm::function_ref<llvm::Value*(Body&)> define) {
  std::vector<llvm::Function*> declared;
  for (llvm::Function& function : module) {
    if (function.isDeclaration() && !function.isIntrinsic()) {
      declared.push_back(&function);
    }
  }
  // Each is set aside first, so that a body can call the library's function of the same name.
  std::vector<std::unique_ptr<Body>> bodies;
  std::vector<std::string> names;
  for (llvm::Function* function : declared) {
    bodies.push_back(std::make_unique<Body>(*function));
    names.emplace_back(function->getName());
    function->setName("");
  }
  for (std::size_t i = 0; i < declared.size(); ++i) {
    llvm::Function& function = *declared[i];
    if (llvm::Value* result = define(*bodies[i])) {
      bodies[i]->builder.CreateRet(function.getReturnType()->isVoidTy() ? nullptr : result);
      function.setLinkage(llvm::GlobalValue::InternalLinkage);
      function.setName("clpc_" + bodies[i]->name);
      always_inline(function);
    } else {
      function.deleteBody();
    }
  }
  for (std::size_t i = 0; i < declared.size(); ++i) {
    if (!declared[i]->isDeclaration()) {
      continue;
    }
    if (llvm::Function* twin = module.getFunction(names[i])) {
      declared[i]->replaceAllUsesWith(twin);
      declared[i]->eraseFromParent();
    } else {
      declared[i]->setName(names[i]);
    }
  }
}

llvm::Value* insert_ptx(llvm::IRBuilder<>& builder, llvm::Type* result, const std::string& text,
                        llvm::ArrayRef<llvm::Value*> operands) {
  std::vector<std::string> constraints;
  if (!result->isVoidTy() && !result->isStructTy()) {
    constraints.push_back("=" + register_class(result));
  }
  for (const llvm::Type* type : result->subtypes()) {
    constraints.push_back("=" + register_class(type));
  }
  for (const llvm::Value* operand : operands) {
    constraints.push_back(register_class(operand->getType()));
  }
  llvm::CallInst* call = builder.CreateCall(
      llvm::InlineAsm::get(llvm::FunctionType::get(result, types_of(operands), false), text,
                           base::join(constraints, ","), result->isVoidTy()),
      operands);
  call->setDoesNotThrow();
  if (!result->isVoidTy()) {
    call->setDoesNotAccessMemory();
    call->addFnAttr(llvm::Attribute::WillReturn);
  }
  return call;
}

}  // namespace clpc::compiler::nvidia

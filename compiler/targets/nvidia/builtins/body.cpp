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
    : symbol{function.getName()},
      name{source_name(function)},
      parameters{source_parameters(function)},
      builder{llvm::BasicBlock::Create(function.getContext(), "", &function)},
      function_{function} {}

Values Body::operands() const {
  const auto pointers = llvm::make_pointer_range(function_.args());
  return {pointers.begin(), pointers.end()};
}

void Body::when(llvm::Value* condition, llvm::function_ref<void()> then) {
  llvm::BasicBlock* taken = llvm::BasicBlock::Create(function_.getContext(), "", &function_);
  llvm::BasicBlock* after = llvm::BasicBlock::Create(function_.getContext(), "", &function_);
  builder.CreateCondBr(condition, taken, after);
  builder.SetInsertPoint(taken);
  then();
  builder.CreateBr(after);
  builder.SetInsertPoint(after);
}

llvm::Value* Body::replaced_if(llvm::Value* condition, llvm::Value* usual,
                               llvm::function_ref<llvm::Value*()> other) {
  llvm::BasicBlock* before = builder.GetInsertBlock();
  llvm::BasicBlock* aside = nullptr;
  llvm::Value* replacement = nullptr;
  when(condition, [&] {
    replacement = other();
    aside = builder.GetInsertBlock();
  });
  llvm::PHINode* result = builder.CreatePHI(usual->getType(), 2);
  result->addIncoming(usual, before);
  result->addIncoming(replacement, aside);
  return result;
}

llvm::Value* Body::fold(llvm::Value* count, llvm::Value* initial,
                        llvm::function_ref<llvm::Value*(llvm::Value*, llvm::Value*)> step) {
  const auto new_block = [&] {
    return llvm::BasicBlock::Create(function_.getContext(), "", &function_);
  };
  llvm::BasicBlock* before = builder.GetInsertBlock();
  llvm::BasicBlock* test = new_block();
  llvm::BasicBlock* turn = new_block();
  llvm::BasicBlock* after = new_block();
  builder.CreateBr(test);
  builder.SetInsertPoint(test);
  llvm::PHINode* index = builder.CreatePHI(builder.getInt32Ty(), 2);
  llvm::PHINode* value = builder.CreatePHI(initial->getType(), 2);
  index->addIncoming(builder.getInt32(0), before);
  value->addIncoming(initial, before);
  builder.CreateCondBr(builder.CreateICmpULT(index, count), turn, after);
  builder.SetInsertPoint(turn);
  value->addIncoming(step(value, index), turn);
  index->addIncoming(builder.CreateAdd(index, builder.getInt32(1)), turn);
  builder.CreateBr(test);
  builder.SetInsertPoint(after);
  return value;
}

llvm::CallInst* call_by_name(llvm::IRBuilder<>& builder, llvm::Type* result,
                             const std::string& function, llvm::ArrayRef<llvm::Value*> arguments) {
  llvm::Module& module = *builder.GetInsertBlock()->getModule();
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

llvm::Value* is_in(Body& body, const std::string& space) {
  llvm::Value* generic = body.builder.CreateAddrSpaceCast(body[0], body.builder.getPtrTy());
  return body.call(body.builder.getInt1Ty(), "llvm.nvvm.isspacep." + space, generic);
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
  for (llvm::Function* function : declared) {
    bodies.push_back(std::make_unique<Body>(*function));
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
    if (llvm::Function* existing = module.getFunction(bodies[i]->symbol)) {
      declared[i]->replaceAllUsesWith(existing);
      declared[i]->eraseFromParent();
    } else {
      declared[i]->setName(bodies[i]->symbol);
    }
  }
}

llvm::Value* for_each_element(llvm::IRBuilder<>& builder, llvm::Type* result,
                              const Values& operands,
                              llvm::function_ref<llvm::Value*(Values, unsigned)> compute) {
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(result);
  if (vector == nullptr) {
    return compute(operands, 0);
  }
  llvm::Value* whole = llvm::PoisonValue::get(result);
  for (unsigned index = 0; index < vector->getNumElements(); ++index) {
    Values elements;
    for (llvm::Value* each : operands) {
      elements.push_back(each->getType()->isVectorTy() ? builder.CreateExtractElement(each, index)
                                                       : each);
    }
    llvm::Value* element = compute(elements, index);
    if (element == nullptr) {
      return nullptr;
    }
    whole = builder.CreateInsertElement(whole, element, index);
  }
  return whole;
}

std::string scalar_symbol(const std::string& name, const Values& operands) {
  std::string symbol = "_Z" + std::to_string(name.size()) + name;
  for (const llvm::Type* type : types_of(operands)) {
    symbol += type->isPointerTy() ? "Pi" : "";
    symbol += type->isIntegerTy() ? "i" : "";
    symbol += type->isHalfTy() ? "Dh" : "";
    symbol += type->isFloatTy() ? "f" : "";
    symbol += type->isDoubleTy() ? "d" : "";
  }
  return symbol;
}

llvm::Value* insert_ptx(llvm::IRBuilder<>& builder, llvm::Type* result, const std::string& text,
                        llvm::ArrayRef<llvm::Value*> operands, bool is_volatile) {
  is_volatile = is_volatile || result->isVoidTy();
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
                           base::join(constraints, ","), is_volatile),
      operands);
  call->setDoesNotThrow();
  if (!is_volatile) {
    call->setDoesNotAccessMemory();
    call->addFnAttr(llvm::Attribute::WillReturn);
  }
  return call;
}

}  // namespace clpc::compiler::nvidia

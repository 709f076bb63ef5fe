// The driver's `vprintf` takes the format and a struct of the arguments, vectors as they are.
#include <llvm/IR/IRBuilder.h>

#include "targets/nvidia/builtins/builtins.hpp"

namespace clpc::compiler::nvidia {
namespace {

using llvm::Value;

constexpr unsigned global_space = 1;
constexpr unsigned constant_space = 4;

/// Gives generic pointers to strings. It copies them to global memory, as the driver does, since
/// PTX has no generic pointers to constants in a program that has `constant` arguments.
class StringMover {
 public:
  explicit StringMover(llvm::Module& module)
      : module_{module}, generic_{llvm::PointerType::get(module.getContext(), 0)} {}

  /// Inserts what it needs before `user`.
  Value* generic(Value* pointer, llvm::Instruction& user) {
    if (const auto known = moved_.find(pointer); known != moved_.end()) {
      return known->second;
    }
    if (pointer->getType()->getPointerAddressSpace() == constant_space) {
      if (auto* text = llvm::dyn_cast<llvm::GlobalVariable>(pointer)) {
        return moved_[pointer] = copy(*text);
      }
      if (auto* choice = llvm::dyn_cast<llvm::PHINode>(pointer)) {
        return copy(*choice);
      }
      if (auto* choice = llvm::dyn_cast<llvm::SelectInst>(pointer)) {
        Value* first = generic(choice->getTrueValue(), user);
        Value* second = generic(choice->getFalseValue(), user);
        return llvm::IRBuilder<>{&user}.CreateSelect(choice->getCondition(), first, second);
      }
      if (auto* part = llvm::dyn_cast<llvm::GEPOperator>(pointer)) {
        return llvm::IRBuilder<>{&user}.CreateGEP(part->getSourceElementType(),
                                                  generic(part->getPointerOperand(), user),
                                                  llvm::to_vector_of<Value*>(part->indices()));
      }
    }
    return llvm::IRBuilder<>{&user}.CreateAddrSpaceCast(pointer, generic_);
  }

 private:
  Value* copy(llvm::GlobalVariable& text) {
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the module owns it.
    auto* result = new llvm::GlobalVariable{module_,
                                            text.getValueType(),
                                            true,
                                            llvm::GlobalValue::PrivateLinkage,
                                            text.getInitializer(),
                                            "clpc_text",
                                            nullptr,
                                            llvm::GlobalValue::NotThreadLocal,
                                            global_space};
    return llvm::ConstantExpr::getAddrSpaceCast(result, generic_);
  }

  Value* copy(llvm::PHINode& choice) {
    llvm::PHINode* result =
        llvm::IRBuilder<>{&choice}.CreatePHI(generic_, choice.getNumIncomingValues());
    moved_[&choice] = result;
    for (llvm::BasicBlock* block : choice.blocks()) {
      // A block that leads here twice must bring the same value each time.
      result->addIncoming(
          result->getBasicBlockIndex(block) >= 0
              ? result->getIncomingValueForBlock(block)
              : generic(choice.getIncomingValueForBlock(block), *block->getTerminator()),
          block);
    }
    return result;
  }

  llvm::Module& module_;
  llvm::PointerType* generic_;
  std::map<Value*, Value*> moved_;
};

Value* pack_arguments(llvm::CallInst& call, StringMover& strings) {
  llvm::IRBuilder<> builder{&call};
  std::vector<Value*> values;
  std::vector<llvm::Type*> types;
  for (Value* argument : llvm::drop_begin(call.args())) {
    if (argument->getType()->isPointerTy()) {
      argument = strings.generic(argument, call);
    } else if (argument->getType()->isFloatingPointTy()) {
      argument = builder.CreateFPExt(argument, builder.getDoubleTy());
    }
    values.push_back(argument);
    types.push_back(argument->getType());
  }
  if (values.empty()) {
    return llvm::ConstantPointerNull::get(builder.getPtrTy());
  }
  llvm::StructType* layout = llvm::StructType::get(call.getContext(), types);
  llvm::AllocaInst* packed =
      llvm::IRBuilder<>{&call.getFunction()->getEntryBlock().front()}.CreateAlloca(layout);
  for (unsigned i = 0; i < values.size(); ++i) {
    builder.CreateStore(values[i], builder.CreateStructGEP(layout, packed, i));
  }
  return packed;
}

}  // namespace

void translate_printf(llvm::Module& module) {
  llvm::Function* printf = module.getFunction("printf");
  if (printf == nullptr || !printf->isDeclaration()) {
    return;
  }
  if (llvm::GlobalValue* users_own = module.getNamedValue("vprintf")) {
    users_own->setName("vprintf_");
  }
  llvm::IRBuilder<> builder{module.getContext()};
  const llvm::FunctionCallee vprintf = module.getOrInsertFunction(
      "vprintf", builder.getInt32Ty(), builder.getPtrTy(), builder.getPtrTy());
  StringMover strings{module};
  for (llvm::User* user : llvm::make_early_inc_range(printf->users())) {
    auto& call = *llvm::cast<llvm::CallInst>(user);
    Value* format = strings.generic(call.getArgOperand(0), call);
    Value* arguments = pack_arguments(call, strings);
    builder.SetInsertPoint(&call);
    // It gives the number of arguments, where OpenCL's gives 0.
    Value* failed = builder.CreateIsNeg(builder.CreateCall(vprintf, {format, arguments}));
    call.replaceAllUsesWith(builder.CreateSExt(failed, builder.getInt32Ty()));
    call.eraseFromParent();
  }
}

}  // namespace clpc::compiler::nvidia

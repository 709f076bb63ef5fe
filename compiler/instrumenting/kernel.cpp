#include "compiler/instrumenting/kernel.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "base/packing.hpp"
#include "compiler/backend/builtin_names.hpp"
#include "compiler/frontend/built_in.hpp"

namespace clpc::compiler::instrumenting {
namespace {

constexpr std::size_t shared_buffers = 3;

llvm::Function* with_more_buffers(llvm::Function& original, std::size_t count) {
  llvm::LLVMContext& context = original.getContext();
  std::vector<llvm::Type*> types = original.getFunctionType()->params();
  types.insert(types.end(), count, llvm::PointerType::get(context, global_space));
  llvm::Function* wider =
      llvm::Function::Create(llvm::FunctionType::get(original.getReturnType(), types, false),
                             original.getLinkage(), "", original.getParent());
  wider->copyAttributesFrom(&original);
  wider->copyMetadata(&original, 0);
  wider->takeName(&original);
  wider->splice(wider->begin(), &original);
  for (llvm::Argument& argument : original.args()) {
    argument.replaceAllUsesWith(wider->getArg(argument.getArgNo()));
    wider->getArg(argument.getArgNo())->takeName(&argument);
  }
  for (std::size_t i = original.arg_size(); i < types.size(); ++i) {
    wider->getArg(static_cast<unsigned>(i))->setName("clpc_buffer");
  }
  for (const char* list : {"kernel_arg_base_type", "kernel_arg_access_qual"}) {
    const llvm::MDNode* old = original.getMetadata(list);
    std::vector<llvm::Metadata*> entries{old->op_begin(), old->op_end()};
    entries.insert(entries.end(), count, llvm::MDString::get(context, "none"));
    wider->setMetadata(list, llvm::MDNode::get(context, entries));
  }
  original.eraseFromParent();
  return wider;
}

}  // namespace

const llvm::DILocation* users_location(const llvm::Instruction& instruction) {
  const llvm::DILocation* location = instruction.getDebugLoc().get();
  while (location != nullptr &&
         (location->getLine() == 0 || location->getFilename() == environment_file ||
          location->getFilename() == builtins_header())) {
    location = location->getInlinedAt();
  }
  return location;
}

sanitizer::Place place_of(const llvm::Function& kernel) {
  const llvm::DISubprogram& start = *kernel.getSubprogram();
  return {start.getFilename().str(), start.getLine(), 1};
}

Kernel::Kernel(llvm::Function& original, sanitizer::Plan& plan)
    : plan_{plan},
      function_{with_more_buffers(original, shared_buffers + plan.marked_parameters.size())} {
  llvm::BasicBlock& entry = function_->getEntryBlock();
  entry.splitBasicBlock(entry.begin(), "start");
  prologue_ = entry.getTerminator();
  // Drivers must see through to a sampler's constant, whatever becomes of the control flow.
  for (llvm::Instruction& instruction :
       llvm::make_early_inc_range(llvm::instructions(*function_))) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    const bool makes_sampler =
        call != nullptr && call->getCalledOperand()->getName() == "__translate_sampler_initializer";
    if (instruction.getParent() != &entry &&
        (makes_sampler || llvm::isa<llvm::AllocaInst>(instruction)) &&
        llvm::isa<llvm::Constant>(instruction.getOperand(0))) {
      instruction.moveBefore(prologue_->getIterator());
    }
  }
}

llvm::AllocaInst* Kernel::add_variable(llvm::Constant* initial_value) const {
  llvm::IRBuilder<> builder{prologue_};
  llvm::AllocaInst* variable = builder.CreateAlloca(initial_value->getType());
  builder.CreateStore(initial_value, variable);
  return variable;
}

llvm::ConstantInt* Kernel::site(sanitizer::Site site, const llvm::Instruction& at) {
  const llvm::DILocation* location = users_location(at);
  site.place = location == nullptr
                   ? plan_.place
                   : sanitizer::Place{location->getFilename().str(), location->getLine(),
                                      std::max(location->getColumn(), 1U)};
  const auto [entry, is_new] =
      sites_.emplace(base::pack(site), static_cast<unsigned>(plan_.sites.size()));
  if (is_new) {
    plan_.sites.push_back(std::move(site));
  }
  return llvm::ConstantInt::get(llvm::Type::getInt32Ty(at.getContext()), entry->second);
}

void Kernel::note_gap(const std::string& gap) const {
  if (!llvm::is_contained(plan_.gaps, gap)) {
    plan_.gaps.push_back(gap);
  }
}

llvm::CallInst* Kernel::call(llvm::IRBuilder<>& builder, const char* name,
                             llvm::ArrayRef<Value*> arguments) const {
  llvm::Function* callee = function_->getParent()->getFunction(name);
  llvm::CallInst* call = builder.CreateCall(callee, arguments);
  call->setCallingConv(callee->getCallingConv());
  return call;
}

void Kernel::report(llvm::IRBuilder<>& builder, Value* site) const {
  report(builder, site, builder.getInt32(0), builder.getInt64(0), builder.getInt64(0));
}

void Kernel::report(llvm::IRBuilder<>& builder, Value* site, Value* object, Value* offset,
                    Value* size) const {
  call(builder, "clpc_report", {header(), records(), site, object, offset, size});
}

std::vector<std::pair<llvm::CallInst*, std::string>> builtin_calls(llvm::Function& function) {
  std::vector<std::pair<llvm::CallInst*, std::string>> calls;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
    if (callee != nullptr && callee->isDeclaration() && !callee->isIntrinsic()) {
      calls.emplace_back(call, source_name(*callee));
    }
  }
  return calls;
}

}  // namespace clpc::compiler::instrumenting

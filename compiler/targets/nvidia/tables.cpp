#include "compiler/targets/nvidia/tables.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Support/NVPTXAddrSpace.h>

namespace clpc::compiler::nvidia {
namespace {

/// The instructions whose values come from a work-item's local id. It only steers a choice between
/// two ways that are both right, so it follows no branch, no call and nothing through memory.
llvm::SetVector<llvm::Value*> varying_values(llvm::Module& module) {
  llvm::SetVector<llvm::Value*> values;
  for (llvm::Function& function : module) {
    if (function.getName() == "llvm.nvvm.read.ptx.sreg.tid.x") {
      values.insert(&function);
    }
  }
  for (std::size_t i = 0; i < values.size(); ++i) {
    llvm::Value* value = values[i];
    values.insert(value->user_begin(), value->user_end());
  }
  return values;
}

/// Null unless the address is surely within one table in `constant` memory.
llvm::GlobalVariable* table_at(llvm::Value* address) {
  llvm::SmallVector<const llvm::Value*> objects;
  llvm::getUnderlyingObjects(address, objects);
  const auto* table = llvm::dyn_cast<llvm::GlobalVariable>(objects[0]);
  const bool is_one = objects.size() == 1 && table != nullptr &&
                      table->getType() == address->getType() &&
                      table->getAddressSpace() == llvm::NVPTXAS::ADDRESS_SPACE_CONST &&
                      table->hasInitializer() && !table->getInitializer()->needsRelocation();
  return is_one ? const_cast<llvm::GlobalVariable*>(table) : nullptr;
}

llvm::GlobalVariable* copy_in_global_memory(llvm::GlobalVariable& table) {
  auto* copy = new llvm::GlobalVariable{*table.getParent(),
                                        table.getValueType(),
                                        true,
                                        llvm::GlobalValue::InternalLinkage,
                                        table.getInitializer(),
                                        "clpc_table",
                                        nullptr,
                                        llvm::GlobalValue::NotThreadLocal,
                                        llvm::NVPTXAS::ADDRESS_SPACE_GLOBAL};
  copy->setAlignment(table.getAlign());
  return copy;
}

}  // namespace

bool move_scattered_table_reads(llvm::Module& module) {
  llvm::DenseMap<llvm::GlobalVariable*, llvm::GlobalVariable*> copies;
  for (llvm::Value* value : varying_values(module)) {
    auto* load = llvm::dyn_cast<llvm::LoadInst>(value);
    llvm::GlobalVariable* table = load != nullptr ? table_at(load->getPointerOperand()) : nullptr;
    if (table == nullptr) {
      continue;
    }
    llvm::GlobalVariable*& copy = copies[table];
    copy = copy != nullptr ? copy : copy_in_global_memory(*table);
    llvm::IRBuilder<> builder{load};
    llvm::Value* offset =
        builder.CreatePtrDiff(builder.getInt8Ty(), load->getPointerOperand(), table);
    load->setOperand(llvm::LoadInst::getPointerOperandIndex(), builder.CreatePtrAdd(copy, offset));
    load->setMetadata(llvm::LLVMContext::MD_invariant_load,
                      llvm::MDNode::get(module.getContext(), {}));
  }
  return !copies.empty();
}

}  // namespace clpc::compiler::nvidia

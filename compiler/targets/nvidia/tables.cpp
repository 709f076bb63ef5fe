#include "compiler/targets/nvidia/tables.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/NVPTXAddrSpace.h>

#include "compiler/targets/nvidia/ptx_lines.hpp"

namespace clpc::compiler::nvidia {
namespace {

/// The instructions whose values come from a work-item's local id, or from a floating-point number
/// as libclc's indexes do. It only steers a choice between two ways that are both right, so it
/// follows no branch, no call and nothing through memory.
llvm::SetVector<llvm::Value*> varying_values(llvm::Module& module) {
  llvm::SetVector<llvm::Value*> values;
  for (llvm::Function& function : module) {
    if (function.getName() == "llvm.nvvm.read.ptx.sreg.tid.x") {
      values.insert(&function);
    }
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (llvm::isa<llvm::FPToSIInst, llvm::FPToUIInst>(instruction)) {
        values.insert(&instruction);
      }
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

/// libclc computes indexes from NaNs, and discards what it reads. Outside a table that is harmless
/// in `constant` memory, but faults in global memory.
llvm::Value* offset_within(llvm::GlobalVariable& table, llvm::LoadInst& load) {
  const llvm::DataLayout& layout = load.getDataLayout();
  const std::uint64_t size = layout.getTypeAllocSize(table.getValueType());
  const std::uint64_t last =
      llvm::alignDown(size - std::min<std::uint64_t>(size, layout.getTypeStoreSize(load.getType())),
                      load.getAlign().value());
  llvm::IRBuilder<> builder{&load};
  llvm::Value* offset = builder.CreateTrunc(
      builder.CreatePtrDiff(builder.getInt8Ty(), load.getPointerOperand(), &table),
      builder.getInt32Ty());
  return builder.CreateZExt(
      builder.CreateBinaryIntrinsic(llvm::Intrinsic::umin, offset, builder.getInt32(last)),
      builder.getInt64Ty());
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
    if (copy == nullptr) {
      copy = copy_in_global_memory(*table);
    }
    llvm::Value* offset = offset_within(*table, *load);
    load->setOperand(llvm::LoadInst::getPointerOperandIndex(),
                     llvm::IRBuilder<>{load}.CreatePtrAdd(copy, offset));
    load->setMetadata(llvm::LLVMContext::MD_invariant_load,
                      llvm::MDNode::get(module.getContext(), {}));
  }
  return !copies.empty();
}

std::string with_tables_read_by_register(const std::string& ptx) {
  if (!llvm::StringRef{ptx}.contains(".ptr .const")) {
    return ptx;
  }
  return replace_in_lines(ptx, "\tld.const", "^\t(ld\\.const[^[]*)\\[([^]%+]+)([^]]*)\\];$",
                          R"(\t{ .reg .b64 %at; mov.b64 %at, \2; \1[%at\3]; })");
}

}  // namespace clpc::compiler::nvidia

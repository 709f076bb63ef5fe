// Kernels that launch kernels. Clang gives each block a kernel, and a struct of what it captures.
// The range and the sizes of local memory are passed by address, as Khronos' translator passes and
// expects them, where the specification has values.
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GlobalVariable.h>

#include "compiler/targets/spirv/builtins/call.hpp"

namespace clpc::compiler::spirv {
namespace {

struct BlockQuery {
  const char* name;
  Op opcode;
};

constexpr BlockQuery block_queries[] = {
    {"get_kernel_work_group_size_impl", Op::OpGetKernelWorkGroupSize},
    {"get_kernel_preferred_work_group_size_multiple_impl",
     Op::OpGetKernelPreferredWorkGroupSizeMultiple},
    {"get_kernel_sub_group_count_for_ndrange_impl", Op::OpGetKernelNDrangeSubGroupCount},
    {"get_kernel_max_sub_group_size_for_ndrange_impl", Op::OpGetKernelNDrangeMaxSubGroupSize},
};

/// The kernel at `index`, the struct after it, and that struct's size and alignment.
Words block_operands(const Call& call, unsigned index) {
  Builder& builder = call.builder;
  const llvm::DataLayout& layout = builder.context.layout;
  const auto& kernel =
      *llvm::cast<llvm::Function>(call.instruction.getArgOperand(index)->stripPointerCasts());
  const llvm::Value* captures =
      llvm::getUnderlyingObject(call.instruction.getArgOperand(index + 1));
  llvm::Type* type = nullptr;
  if (const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(captures)) {
    type = variable->getAllocatedType();
  } else if (const auto* constant = llvm::dyn_cast<llvm::GlobalVariable>(captures)) {
    type = constant->getValueType();
  } else {
    throw Untranslatable{"a block of another function's"};
  }
  return {builder.refer_to(function_id(builder.context, kernel)), call.operand(index + 1),
          builder.constant(layout.getTypeAllocSize(type).getFixedValue()),
          builder.constant(captures->getPointerAlignment(layout).value())};
}

Value enqueue(const Call& call) {
  Builder& builder = call.builder;
  const llvm::StringRef symbol = call.instruction.getCalledFunction()->getName();
  const bool has_events = symbol.contains("_events");
  llvm::Type* event = llvm::TargetExtType::get(builder.context.llvm, "spirv.DeviceEvent");
  const auto events = [&](unsigned index) {
    const Id none = builder.module.declare(
        Op::OpConstantNull, builder.context.types.pointer(event, spv::StorageClass::Generic));
    const bool is_none =
        !has_events || llvm::isa<llvm::ConstantPointerNull>(call.instruction.getArgOperand(index));
    return is_none ? none : builder.pointing_to(call[index], event).id;
  };
  Words operands{call[0].id, call[1].id, call[2].id, has_events ? call[3].id : builder.constant(0),
                 events(4),  events(5)};
  const unsigned block = has_events ? 6 : 3;
  llvm::append_range(operands, block_operands(call, block));
  if (symbol.ends_with("_varargs")) {
    const Value sizes = builder.pointing_to(call[block + 3], builder.size_type());
    for (std::uint64_t i = 0; i < call.constant(block + 2); ++i) {
      operands.push_back(builder
                             .emit(Op::OpPtrAccessChain, sizes.type,
                                   {sizes.id, builder.constant(i)}, sizes.pointee)
                             .id);
    }
  }
  return builder.emit(Op::OpEnqueueKernel, call.type, operands);
}

/// After the result's address come the global size, or that and the local size, or the offset and
/// those two.
void build_range(const Call& call, unsigned dimensions) {
  Builder& builder = call.builder;
  llvm::Type* sizes = builder.size_type();
  if (dimensions != 1) {
    sizes = llvm::ArrayType::get(sizes, dimensions);
  }
  const auto given = [&](unsigned index) {
    return dimensions == 1
               ? call[index].id
               : builder.emit(Op::OpLoad, sizes, {builder.pointing_to(call[index], sizes).id}).id;
  };
  const Id zeros = builder.plain(llvm::Constant::getNullValue(sizes));
  const unsigned global = call.size() == 4 ? 2 : 1;
  llvm::Type* type = call.instruction.getParamStructRetType(0);
  const Id place = builder.pointing_to(call[0], type).id;
  const Value range = builder.emit(Op::OpBuildNDRange, type,
                                   {given(global), call.size() > 2 ? given(global + 1) : zeros,
                                    call.size() == 4 ? given(1) : zeros});
  builder.perform(Op::OpStore, {place, range.id});
}

}  // namespace

std::optional<Value> translate_enqueue(Call& call) {
  if (call.name == "enqueue_kernel") {
    return enqueue(call);
  }
  if (llvm::is_contained({"ndrange_1D", "ndrange_2D", "ndrange_3D"}, call.name)) {
    build_range(call, call.name[8] - '0');
    return Value{};
  }
  const BlockQuery* query = find_row(block_queries, call.name);
  if (query == nullptr) {
    return std::nullopt;
  }
  Words operands = call.size() == 3 ? Words{call[0].id} : Words{};
  llvm::append_range(operands, block_operands(call, call.size() - 2));
  return call.builder.emit(query->opcode, call.type, operands);
}

}  // namespace clpc::compiler::spirv

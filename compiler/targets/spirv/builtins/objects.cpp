// The built-ins whose arguments are an instruction's operands as they stand: those of pipes,
// events, generic pointers and Intel's sub-groups.
#include "compiler/targets/spirv/builtins/call.hpp"

namespace clpc::compiler::spirv {
namespace {

struct DirectCall {
  /// The symbol itself, if Clang does not mangle it.
  const char* name;
  Op opcode;
};

constexpr DirectCall direct_calls[] = {
    {"__read_pipe_2", Op::OpReadPipe},
    {"__write_pipe_2", Op::OpWritePipe},
    {"__read_pipe_4", Op::OpReservedReadPipe},
    {"__write_pipe_4", Op::OpReservedWritePipe},
    {"__reserve_read_pipe", Op::OpReserveReadPipePackets},
    {"__reserve_write_pipe", Op::OpReserveWritePipePackets},
    {"__commit_read_pipe", Op::OpCommitReadPipe},
    {"__commit_write_pipe", Op::OpCommitWritePipe},
    {"__get_pipe_num_packets_ro", Op::OpGetNumPipePackets},
    {"__get_pipe_num_packets_wo", Op::OpGetNumPipePackets},
    {"__get_pipe_max_packets_ro", Op::OpGetMaxPipePackets},
    {"__get_pipe_max_packets_wo", Op::OpGetMaxPipePackets},
    {"is_valid_reserve_id", Op::OpIsValidReserveId},
    {"get_default_queue", Op::OpGetDefaultQueue},
    {"create_user_event", Op::OpCreateUserEvent},
    {"is_valid_event", Op::OpIsValidEvent},
    {"retain_event", Op::OpRetainEvent},
    {"release_event", Op::OpReleaseEvent},
    {"set_user_event_status", Op::OpSetUserEventStatus},
    {"capture_event_profiling_info", Op::OpCaptureEventProfilingInfo},
    {"intel_sub_group_shuffle", Op::OpSubgroupShuffleINTEL},
    {"intel_sub_group_shuffle_down", Op::OpSubgroupShuffleDownINTEL},
    {"intel_sub_group_shuffle_up", Op::OpSubgroupShuffleUpINTEL},
    {"intel_sub_group_shuffle_xor", Op::OpSubgroupShuffleXorINTEL},
};

Op direct_opcode(const Call& call) {
  const llvm::StringRef name = call.name;
  const bool is_image =
      call.size() != 0 && call.instruction.getArgOperand(0)->getType()->isTargetExtTy();
  if (name.starts_with("intel_sub_group_block_read")) {
    return is_image ? Op::OpSubgroupImageBlockReadINTEL : Op::OpSubgroupBlockReadINTEL;
  }
  if (name.starts_with("intel_sub_group_block_write")) {
    return is_image ? Op::OpSubgroupImageBlockWriteINTEL : Op::OpSubgroupBlockWriteINTEL;
  }
  const llvm::StringRef symbol = call.instruction.getCalledFunction()->getName();
  const DirectCall* row = find_row(direct_calls, symbol.starts_with("_Z") ? name : symbol);
  return row != nullptr ? row->opcode : Op::OpNop;
}

}  // namespace

std::optional<Value> translate_object(Call& call) {
  Builder& builder = call.builder;
  if (llvm::is_contained({"to_global", "to_local", "to_private"}, call.name)) {
    return builder.emit(Op::OpGenericCastToPtrExplicit, call.type,
                        {call.operand(0), word(storage_of(call.type->getPointerAddressSpace()))});
  }
  if (call.name == "get_fence") {
    const Value semantics = builder.emit(Op::OpGenericPtrMemSemantics, call.type, call.operands());
    return builder.emit(
        Op::OpShiftRightLogical, call.type,
        {semantics.id, builder.constant(spv::MemorySemanticsShift::WorkgroupMemory)});
  }
  if (call.name == "enqueue_marker") {
    llvm::Type* event = llvm::TargetExtType::get(builder.context.llvm, "spirv.DeviceEvent");
    return builder.emit(Op::OpEnqueueMarker, call.type,
                        {call[0].id, call[1].id, builder.pointing_to(call[2], event).id,
                         builder.pointing_to(call[3], event).id});
  }
  const Op opcode = direct_opcode(call);
  if (opcode == Op::OpNop) {
    return std::nullopt;
  }
  if (call.type->isVoidTy()) {
    builder.perform(opcode, call.operands());
    return Value{};
  }
  return builder.emit(opcode, call.type, call.operands());
}

}  // namespace clpc::compiler::spirv

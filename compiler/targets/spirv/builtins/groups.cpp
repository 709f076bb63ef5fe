// The functions that a work-group or a sub-group calls together.
#include "compiler/targets/spirv/builtins/call.hpp"

namespace clpc::compiler::spirv {
namespace {

using spv::GroupOperation;

struct Arithmetic {
  const char* name;
  Op if_signed;
  Op if_unsigned = if_signed;
  Op if_float = Op::OpNop;
};

constexpr Arithmetic uniform_arithmetic[] = {
    {"add", Op::OpGroupIAdd, Op::OpGroupIAdd, Op::OpGroupFAdd},
    {"min", Op::OpGroupSMin, Op::OpGroupUMin, Op::OpGroupFMin},
    {"max", Op::OpGroupSMax, Op::OpGroupUMax, Op::OpGroupFMax},
};

constexpr Arithmetic non_uniform_arithmetic[] = {
    {"add", Op::OpGroupNonUniformIAdd, Op::OpGroupNonUniformIAdd, Op::OpGroupNonUniformFAdd},
    {"mul", Op::OpGroupNonUniformIMul, Op::OpGroupNonUniformIMul, Op::OpGroupNonUniformFMul},
    {"min", Op::OpGroupNonUniformSMin, Op::OpGroupNonUniformUMin, Op::OpGroupNonUniformFMin},
    {"max", Op::OpGroupNonUniformSMax, Op::OpGroupNonUniformUMax, Op::OpGroupNonUniformFMax},
    {"and", Op::OpGroupNonUniformBitwiseAnd},
    {"or", Op::OpGroupNonUniformBitwiseOr},
    {"xor", Op::OpGroupNonUniformBitwiseXor},
    {"logical_and", Op::OpGroupNonUniformLogicalAnd},
    {"logical_or", Op::OpGroupNonUniformLogicalOr},
    {"logical_xor", Op::OpGroupNonUniformLogicalXor},
};

constexpr std::pair<const char*, GroupOperation> group_operations[] = {
    {"reduce_", GroupOperation::Reduce},
    {"scan_inclusive_", GroupOperation::InclusiveScan},
    {"scan_exclusive_", GroupOperation::ExclusiveScan},
    {"clustered_reduce_", GroupOperation::ClusteredReduce},
};

/// Where OpenCL C has an `int`, and SPIR-V a boolean.
enum Booleans : std::uint8_t { neither = 0, takes = 1, gives = 2, both = 3 };

struct Collective {
  /// Without `work_group_` or `sub_group_`.
  const char* name;
  Op opcode;
  Booleans booleans = neither;
  std::optional<GroupOperation> operation = {};
};

constexpr Collective collectives[] = {
    {"all", Op::OpGroupAll, both},
    {"any", Op::OpGroupAny, both},
    {"broadcast", Op::OpGroupBroadcast},
    {"elect", Op::OpGroupNonUniformElect, gives},
    {"non_uniform_all", Op::OpGroupNonUniformAll, both},
    {"non_uniform_any", Op::OpGroupNonUniformAny, both},
    {"non_uniform_all_equal", Op::OpGroupNonUniformAllEqual, gives},
    {"non_uniform_broadcast", Op::OpGroupNonUniformBroadcast},
    {"broadcast_first", Op::OpGroupNonUniformBroadcastFirst},
    {"ballot", Op::OpGroupNonUniformBallot, takes},
    {"inverse_ballot", Op::OpGroupNonUniformInverseBallot, gives},
    {"ballot_bit_extract", Op::OpGroupNonUniformBallotBitExtract, gives},
    {"ballot_bit_count", Op::OpGroupNonUniformBallotBitCount, neither, GroupOperation::Reduce},
    {"ballot_inclusive_scan", Op::OpGroupNonUniformBallotBitCount, neither,
     GroupOperation::InclusiveScan},
    {"ballot_exclusive_scan", Op::OpGroupNonUniformBallotBitCount, neither,
     GroupOperation::ExclusiveScan},
    {"ballot_find_lsb", Op::OpGroupNonUniformBallotFindLSB},
    {"ballot_find_msb", Op::OpGroupNonUniformBallotFindMSB},
    {"shuffle", Op::OpGroupNonUniformShuffle},
    {"shuffle_xor", Op::OpGroupNonUniformShuffleXor},
    {"shuffle_up", Op::OpGroupNonUniformShuffleUp},
    {"shuffle_down", Op::OpGroupNonUniformShuffleDown},
    {"rotate", Op::OpGroupNonUniformRotateKHR},
    {"clustered_rotate", Op::OpGroupNonUniformRotateKHR},
    {"reserve_read_pipe", Op::OpGroupReserveReadPipePackets},
    {"reserve_write_pipe", Op::OpGroupReserveWritePipePackets},
    {"commit_read_pipe", Op::OpGroupCommitReadPipe},
    {"commit_write_pipe", Op::OpGroupCommitWritePipe},
};

/// For a name such as `non_uniform_scan_inclusive_add`.
std::optional<Collective> find_arithmetic(llvm::StringRef name, const Call& call) {
  const bool is_uniform = !name.consume_front("non_uniform_") && !name.starts_with("clustered_");
  for (const auto& [prefix, operation] : group_operations) {
    if (name.consume_front(prefix)) {
      const Arithmetic* row =
          is_uniform ? find_row(uniform_arithmetic, name) : find_row(non_uniform_arithmetic, name);
      if (row == nullptr) {
        break;
      }
      const ParameterType& type = call.parameters[0];
      return Collective{"",
                        type.is_float    ? row->if_float
                        : type.is_signed ? row->if_signed
                                         : row->if_unsigned,
                        name.starts_with("logical_") ? both : neither, operation};
    }
  }
  return std::nullopt;
}

Value write_collective(Call& call, spv::Scope scope, const Collective& collective) {
  Builder& builder = call.builder;
  Words operands{builder.constant(scope)};
  if (collective.operation) {
    operands.push_back(word(*collective.operation));
  }
  Words arguments = call.operands();
  if ((collective.booleans & takes) != 0) {
    arguments[0] = builder.to_bool(call[0]).id;
  }
  if (collective.opcode == Op::OpGroupBroadcast && call.size() > 2) {
    llvm::Type* place = llvm::FixedVectorType::get(call[1].type, call.size() - 1);
    arguments = {
        arguments[0],
        builder.emit(Op::OpCompositeConstruct, place, {arguments.begin() + 1, arguments.end()}).id};
  }
  llvm::append_range(operands, arguments);
  if (collective.operation == GroupOperation::ClusteredReduce) {
    builder.module.require(Capability::GroupNonUniformClustered);
  } else if (collective.opcode == Op::OpGroupNonUniformElect) {
    builder.module.require(Capability::GroupNonUniformVote);
  } else if (collective.opcode == Op::OpGroupNonUniformRotateKHR) {
    builder.module.require_version(3);
  }
  if (call.type->isVoidTy()) {
    builder.perform(collective.opcode, operands);
    return {};
  }
  return (collective.booleans & gives) == 0
             ? builder.emit(collective.opcode, call.type, operands)
             : builder.from_bool(builder.emit(collective.opcode, builder.integer_type(1), operands),
                                 call.type);
}

Value write_group_copy(Call& call, bool is_strided) {
  Builder& builder = call.builder;
  llvm::Type* element = call.element_of(0);
  if (width_of(element) == 3) {
    element =
        llvm::FixedVectorType::get(element->getScalarType(), 4);  // As the specification says.
  }
  return builder.emit(
      Op::OpGroupAsyncCopy, call.type,
      {builder.constant(spv::Scope::Workgroup), builder.pointing_to(call[0], element).id,
       builder.pointing_to(call[1], element).id, call[2].id,
       is_strided ? call[3].id : builder.number(call[2].type, 1), call[call.size() - 1].id});
}

void write_wait(Call& call) {
  Builder& builder = call.builder;
  // Clang makes the pointer generic even in OpenCL C 1.2, whose devices may have none such.
  const llvm::Value* events = call.instruction.getArgOperand(1);
  if (const auto* cast = llvm::dyn_cast<llvm::AddrSpaceCastInst>(events)) {
    events = cast->getPointerOperand();
  }
  llvm::Type* event = llvm::TargetExtType::get(builder.context.llvm, "spirv.Event");
  builder.perform(Op::OpGroupWaitEvents, {builder.constant(spv::Scope::Workgroup), call[0].id,
                                          builder.pointing_to(builder.value_of(events), event).id});
}

}  // namespace

std::optional<Value> translate_group(Call& call) {
  llvm::StringRef name = call.name;
  if (name == "async_work_group_copy" || name == "async_work_group_strided_copy") {
    return write_group_copy(call, name.contains("strided"));
  }
  if (name == "wait_group_events") {
    write_wait(call);
    return Value{};
  }
  const bool is_whole_group = name.consume_front("work_group_");
  if (!is_whole_group && !name.consume_front("sub_group_")) {
    return std::nullopt;
  }
  const Collective* plain = find_row(collectives, name);
  const std::optional<Collective> collective =
      plain != nullptr ? *plain : find_arithmetic(name, call);
  if (!collective) {
    return std::nullopt;
  }
  if (!is_whole_group || !name.ends_with("_pipe")) {
    call.builder.module.need(is_whole_group ? "__opencl_c_work_group_collective_functions"
                                            : sub_groups);
  }
  return write_collective(call, is_whole_group ? spv::Scope::Workgroup : spv::Scope::Subgroup,
                          *collective);
}

}  // namespace clpc::compiler::spirv

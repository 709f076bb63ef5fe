// Atomics, barriers and fences. Drivers want orders and scopes as constants, so one that is only
// known at run time becomes the strongest, which keeps every promise of the others.
#include "compiler/targets/spirv/builtins/call.hpp"

namespace clpc::compiler::spirv {
namespace {

using Order = spv::MemorySemanticsMask;
using llvm::AtomicRMWInst;
using spv::Scope;

constexpr Order relaxed = Order::MaskNone;
constexpr Order sequential = Order::SequentiallyConsistent;

/// By the values of `memory_order`, of `memory_scope`, and of the bits of `cl_mem_fence_flags`.
constexpr Order orders[] = {relaxed,        Order::Acquire,        Order::Acquire,
                            Order::Release, Order::AcquireRelease, sequential};
constexpr Scope scopes[] = {Scope::Invocation, Scope::Workgroup, Scope::Device, Scope::CrossDevice,
                            Scope::Subgroup};
constexpr Order memories[] = {Order::WorkgroupMemory, Order::CrossWorkgroupMemory,
                              Order::ImageMemory};

struct Atomic {
  /// Without `atomic_`, `atom_`, `fetch_` and `_explicit`.
  const char* name;
  /// How many arguments follow the pointer, before any order.
  unsigned values;
  Op if_signed;
  Op if_unsigned = if_signed;
};

constexpr Atomic atomics[] = {
    {"load", 0, Op::OpAtomicLoad},
    {"store", 1, Op::OpAtomicStore},
    {"xchg", 1, Op::OpAtomicExchange},
    {"exchange", 1, Op::OpAtomicExchange},
    {"cmpxchg", 2, Op::OpAtomicCompareExchange},
    {"add", 1, Op::OpAtomicIAdd},
    {"sub", 1, Op::OpAtomicISub},
    {"inc", 0, Op::OpAtomicIIncrement},
    {"dec", 0, Op::OpAtomicIDecrement},
    {"min", 1, Op::OpAtomicSMin, Op::OpAtomicUMin},
    {"max", 1, Op::OpAtomicSMax, Op::OpAtomicUMax},
    {"umin", 1, Op::OpAtomicUMin},
    {"umax", 1, Op::OpAtomicUMax},
    {"and", 1, Op::OpAtomicAnd},
    {"or", 1, Op::OpAtomicOr},
    {"xor", 1, Op::OpAtomicXor},
    {"flag_test_and_set", 0, Op::OpAtomicFlagTestAndSet},
    {"flag_clear", 0, Op::OpAtomicFlagClear},
};

Id order_operand(Builder& builder, Order order) {
  if (order != relaxed) {
    builder.module.need(order == sequential ? "__opencl_c_atomic_order_seq_cst"
                                            : "__opencl_c_atomic_order_acq_rel");
  }
  return builder.constant(order);
}

/// Every device has fences that acquire and release, even if its atomic operations cannot.
Id fence_operand(Builder& builder, Order order, std::uint32_t fenced_memories) {
  if (order == sequential) {
    builder.module.need("__opencl_c_atomic_order_seq_cst");
  }
  return builder.constant(word(order) | fenced_memories);
}

Id scope_operand(Builder& builder, Scope scope) {
  if (scope == Scope::Device || scope == Scope::CrossDevice) {
    builder.module.need(scope == Scope::Device ? "__opencl_c_atomic_scope_device"
                                               : "__opencl_c_atomic_scope_all_devices");
  } else if (scope == Scope::Subgroup) {
    builder.module.need(sub_groups);
  }
  return builder.constant(scope);
}

template <class Enum, std::size_t size>
Enum look_up(const Call& call, unsigned index, const Enum (&table)[size], Enum usual,
             Enum strongest) {
  if (index >= call.size()) {
    return usual;
  }
  const std::uint64_t value = call.constant(index).value_or(size);
  return value < size ? table[value] : strongest;
}

Order order_at(const Call& call, unsigned index, Order strongest = sequential) {
  return look_up(call, index, orders, sequential, strongest);
}

Id scope_at(const Call& call, unsigned index, Scope usual) {
  return scope_operand(call.builder, look_up(call, index, scopes, usual, Scope::CrossDevice));
}

/// Those that the first argument names.
std::uint32_t memories_of(const Call& call) {
  // A device with no images may refuse a fence for them, and there nothing can need one.
  const bool has_images = call.builder.module.needs().contains("__opencl_c_read_write_images");
  const std::uint64_t flags = call.constant(0).value_or(has_images ? 7 : 3);
  std::uint32_t mask = 0;
  for (unsigned bit = 0; bit < std::size(memories); ++bit) {
    mask |= (flags >> bit & 1) != 0 ? word(memories[bit]) : 0;
  }
  return mask;
}

/// Floats go as integers, which is all that some of the instructions take.
Value as_type(Builder& builder, const Value& value, llvm::Type* type) {
  return value.type == type ? value : builder.emit(Op::OpBitcast, type, {value.id});
}

/// The instructions of cl_ext_float_atomics, by those for integers that they stand for.
Value write_float_atomic(Builder& builder, Op opcode, Words operands, Value value) {
  // For 16, 32 and 64 bits.
  constexpr Capability sums[] = {Capability::AtomicFloat16AddEXT, Capability::AtomicFloat32AddEXT,
                                 Capability::AtomicFloat64AddEXT};
  constexpr Capability extremes[] = {Capability::AtomicFloat16MinMaxEXT,
                                     Capability::AtomicFloat32MinMaxEXT,
                                     Capability::AtomicFloat64MinMaxEXT};
  const bool is_sum = opcode == Op::OpAtomicIAdd || opcode == Op::OpAtomicISub;
  const bool is_minimum = opcode == Op::OpAtomicSMin || opcode == Op::OpAtomicUMin;
  builder.module.require((is_sum ? sums : extremes)[value.type->getScalarSizeInBits() / 32]);
  if (opcode == Op::OpAtomicISub) {
    value = builder.emit(Op::OpFNegate, value.type, {value.id});
  }
  operands.push_back(value.id);
  return builder.emit(is_sum       ? Op::OpAtomicFAddEXT
                      : is_minimum ? Op::OpAtomicFMinEXT
                                   : Op::OpAtomicFMaxEXT,
                      value.type, operands);
}

/// `settings` are the scope and the orders. `type` is that of the memory.
Value write_atomic(Builder& builder, Op opcode, const Value& pointer, llvm::Type* type,
                   const Words& settings, const std::vector<Value>& values) {
  const unsigned bits = type->getScalarSizeInBits();
  const bool only_moves = opcode == Op::OpAtomicLoad || opcode == Op::OpAtomicStore ||
                          opcode == Op::OpAtomicExchange || opcode == Op::OpAtomicCompareExchange;
  const bool is_extended = type->isHalfTy() || (type->isFloatingPointTy() && !only_moves);
  if (is_extended) {
    builder.module.need(float_atomics);
  } else if (bits != 32 && bits != 64) {
    throw Untranslatable{"an atomic operation on this type"};
  }
  if (bits == 64) {
    builder.module.require(Capability::Int64Atomics);
    builder.module.need(opcode >= Op::OpAtomicSMin && opcode <= Op::OpAtomicXor
                            ? "cl_khr_int64_extended_atomics"
                            : "cl_khr_int64_base_atomics");
  }
  llvm::Type* stored = is_extended ? type : builder.integer_type(bits);
  Words operands{builder.pointing_to(pointer, stored).id};
  llvm::append_range(operands, settings);
  if (is_extended && !only_moves) {
    return write_float_atomic(builder, opcode, operands, values[0]);
  }
  for (const Value& value : values) {
    operands.push_back(as_type(builder, value, stored).id);
  }
  if (opcode == Op::OpAtomicStore || opcode == Op::OpAtomicFlagClear) {
    builder.perform(opcode, operands);
    return {};
  }
  return opcode == Op::OpAtomicFlagTestAndSet
             ? builder.emit(opcode, builder.integer_type(1), operands)
             : as_type(builder, builder.emit(opcode, stored, operands), type);
}

/// OpenCL 1's are relaxed. They hold across the device, as programs count on and all devices allow.
Value write_old_atomic(Call& call, const Atomic& atomic, Op opcode) {
  Words settings(atomic.values == 2 ? 3 : 2, call.builder.constant(relaxed));
  settings[0] = call.builder.constant(Scope::Device);
  std::vector<Value> values;
  for (unsigned i = atomic.values; i > 0; --i) {
    values.push_back(call[i]);
  }
  return write_atomic(call.builder, opcode, call[0], call.element_of(0), settings, values);
}

/// Also for the weak form, which may fail for no reason but need not. Version 1.4 dropped it.
Value write_compare_exchange(Call& call) {
  Builder& builder = call.builder;
  llvm::Type* integer = builder.integer_type(call.parameters[0].bits);
  const Id place = builder.pointing_to(call[1], integer).id;
  const Value expected = builder.emit(Op::OpLoad, integer, {place});
  const Order on_failure = order_at(call, 4);
  const Order on_success = call.size() > 4 && !call.constant(4) ? sequential : order_at(call, 3);
  const Value found =
      write_atomic(builder, Op::OpAtomicCompareExchange, call[0], integer,
                   {scope_at(call, 5, Scope::Device), order_operand(builder, on_success),
                    order_operand(builder, on_failure)},
                   {call[2], expected});
  builder.perform(Op::OpStore, {place, found.id});
  return builder.emit(Op::OpIEqual, call.type, {found.id, expected.id});
}

}  // namespace

std::optional<Value> translate_atomic(Call& call) {
  llvm::StringRef name = call.name;
  if ((!name.consume_front("atomic_") && !name.consume_front("atom_")) ||
      call.element_of(0) == nullptr) {
    return std::nullopt;
  }
  name.consume_front("fetch_");
  name.consume_back("_explicit");
  Builder& builder = call.builder;
  if (name == "init") {
    builder.perform(Op::OpStore, call.operands());
    return Value{};
  }
  if (name.starts_with("compare_exchange_")) {
    return write_compare_exchange(call);
  }
  const Atomic* atomic = find_row(atomics, name);
  if (atomic == nullptr) {
    return std::nullopt;
  }
  const Op opcode = call.parameters[0].is_signed ? atomic->if_signed : atomic->if_unsigned;
  if (!call.parameters[0].is_atomic) {
    return write_old_atomic(call, *atomic, opcode);
  }
  return write_atomic(builder, opcode, call[0], call.element_of(0),
                      {scope_at(call, atomic->values + 2, Scope::Device),
                       order_operand(builder, order_at(call, atomic->values + 1))},
                      atomic->values == 0 ? std::vector<Value>{} : std::vector{call[1]});
}

std::optional<Value> translate_barrier(Call& call) {
  Builder& builder = call.builder;
  const std::string& name = call.name;
  // OpenCL 1.2's devices take barriers and fences only as sequentially consistent.
  const auto strongest = [&] { return builder.constant(word(sequential) | memories_of(call)); };
  if (name == "barrier" || name == "work_group_barrier" || name == "sub_group_barrier") {
    const Scope group = name.starts_with("sub") ? Scope::Subgroup : Scope::Workgroup;
    builder.perform(Op::OpControlBarrier,
                    {scope_operand(builder, group), scope_at(call, 1, group), strongest()});
  } else if (name == "mem_fence" || name == "read_mem_fence" || name == "write_mem_fence") {
    builder.perform(Op::OpMemoryBarrier, {builder.constant(Scope::Workgroup), strongest()});
  } else if (name == "atomic_work_item_fence") {
    builder.perform(Op::OpMemoryBarrier,
                    {scope_at(call, 2, Scope::Workgroup),
                     fence_operand(builder, order_at(call, 1), memories_of(call))});
  } else {
    return std::nullopt;
  }
  return Value{};
}

std::optional<Value> translate_atomic_instruction(Builder& builder,
                                                  const llvm::Instruction& instruction) {
  if (!instruction.isAtomic()) {
    return std::nullopt;
  }
  const auto operand = [&](unsigned index) {
    return builder.value_of(instruction.getOperand(index));
  };
  const Id scope = scope_operand(builder, Scope::CrossDevice);
  if (const auto* fence = llvm::dyn_cast<llvm::FenceInst>(&instruction)) {
    const bool is_sequential = fence->getOrdering() == llvm::AtomicOrdering::SequentiallyConsistent;
    builder.perform(
        Op::OpMemoryBarrier,
        {scope, fence_operand(builder, is_sequential ? sequential : Order::AcquireRelease,
                              word(memories[0] | memories[1]))});
    return Value{};
  }
  const Id order = order_operand(builder, sequential);
  llvm::Type* type = instruction.getType();
  if (llvm::isa<llvm::LoadInst>(instruction)) {
    return write_atomic(builder, Op::OpAtomicLoad, operand(0), type, {scope, order}, {});
  }
  if (llvm::isa<llvm::StoreInst>(instruction)) {
    return write_atomic(builder, Op::OpAtomicStore, operand(1), operand(0).type, {scope, order},
                        {operand(0)});
  }
  if (const auto* update = llvm::dyn_cast<AtomicRMWInst>(&instruction)) {
    const Atomic* atomic =
        find_row(atomics, AtomicRMWInst::getOperationName(update->getOperation()));
    if (atomic == nullptr) {
      throw Untranslatable{"this atomic operation"};
    }
    return write_atomic(builder, atomic->if_signed, operand(0), type, {scope, order}, {operand(1)});
  }
  const Value found =
      write_atomic(builder, Op::OpAtomicCompareExchange, operand(0), operand(1).type,
                   {scope, order, order}, {operand(2), operand(1)});
  const Value succeeded =
      builder.emit(Op::OpIEqual, builder.integer_type(1), {found.id, operand(1).id});
  return builder.emit(Op::OpCompositeConstruct, type, {found.id, succeeded.id});
}

}  // namespace clpc::compiler::spirv

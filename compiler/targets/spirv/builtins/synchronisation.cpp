// Atomics, barriers and fences. The back end lacks many, gives others a weaker order and a smaller
// scope than the source asks for, and crashes on an order that is not a constant.
#include "compiler/targets/spirv/builtins/call.hpp"

namespace clpc::compiler::spirv {
namespace {

using llvm::Value;
using Semantics = spv::MemorySemanticsMask;
using spv::Scope;

/// By the values of `memory_order`.
constexpr Semantics orders[] = {Semantics::MaskNone,       Semantics::Acquire,
                                Semantics::Acquire,        Semantics::Release,
                                Semantics::AcquireRelease, Semantics::SequentiallyConsistent};
/// By the values of `memory_scope`.
constexpr Scope scopes[] = {Scope::Invocation, Scope::Workgroup, Scope::Device, Scope::CrossDevice,
                            Scope::Subgroup};
/// By the bits of `cl_mem_fence_flags`.
constexpr Semantics memories[] = {Semantics::WorkgroupMemory, Semantics::CrossWorkgroupMemory,
                                  Semantics::ImageMemory};

template <class Enum>
Value* constant(Call& call, Enum value) {
  return call.builder.getInt32(word(value));
}

/// `table[call[index]]`, or `otherwise` if there is no such argument. Constants fold.
template <class Enum, std::size_t size>
Value* look_up(Call& call, unsigned index, const Enum (&table)[size], Enum otherwise) {
  Value* result = constant(call, otherwise);
  for (std::uint32_t i = 0; i < size && index < call.size(); ++i) {
    Value* matches = call.builder.CreateICmpEQ(call[index], constant(call, i));
    result = call.builder.CreateSelect(matches, constant(call, table[i]), result);
  }
  return result;
}

/// Adds the memories that the first argument names.
Value* with_memories(Call& call, Value* order) {
  llvm::IRBuilder<>& builder = call.builder;
  for (unsigned bit = 0; bit < std::size(memories); ++bit) {
    Value* is_set = builder.CreateIsNotNull(builder.CreateAnd(call[0], 1U << bit));
    order = builder.CreateOr(
        order, builder.CreateSelect(is_set, constant(call, memories[bit]), builder.getInt32(0)));
  }
  return order;
}

struct Atomic {
  /// Without `atomic_`, `atom_` and `_explicit`.
  const char* name;
  Op if_signed;
  Op if_unsigned;
  /// How many arguments lie between the pointer and the order.
  unsigned values;
};

/// OpenCL 1's, which are relaxed. They hold across the device, and programs count on that.
constexpr Atomic old_atomics[] = {
    {"add", Op::OpAtomicIAdd, Op::OpAtomicIAdd, 1},
    {"sub", Op::OpAtomicISub, Op::OpAtomicISub, 1},
    {"inc", Op::OpAtomicIIncrement, Op::OpAtomicIIncrement, 0},
    {"dec", Op::OpAtomicIDecrement, Op::OpAtomicIDecrement, 0},
    {"min", Op::OpAtomicSMin, Op::OpAtomicUMin, 1},
    {"max", Op::OpAtomicSMax, Op::OpAtomicUMax, 1},
    {"and", Op::OpAtomicAnd, Op::OpAtomicAnd, 1},
    {"or", Op::OpAtomicOr, Op::OpAtomicOr, 1},
    {"xor", Op::OpAtomicXor, Op::OpAtomicXor, 1},
    {"xchg", Op::OpAtomicExchange, Op::OpAtomicExchange, 1},
    {"cmpxchg", Op::OpAtomicCompareExchange, Op::OpAtomicCompareExchange, 2},
};

constexpr Atomic c11_atomics[] = {
    {"load", Op::OpAtomicLoad, Op::OpAtomicLoad, 0},
    {"store", Op::OpAtomicStore, Op::OpAtomicStore, 1},
    {"exchange", Op::OpAtomicExchange, Op::OpAtomicExchange, 1},
    {"fetch_add", Op::OpAtomicIAdd, Op::OpAtomicIAdd, 1},
    {"fetch_sub", Op::OpAtomicISub, Op::OpAtomicISub, 1},
    {"fetch_min", Op::OpAtomicSMin, Op::OpAtomicUMin, 1},
    {"fetch_max", Op::OpAtomicSMax, Op::OpAtomicUMax, 1},
    {"fetch_and", Op::OpAtomicAnd, Op::OpAtomicAnd, 1},
    {"fetch_or", Op::OpAtomicOr, Op::OpAtomicOr, 1},
    {"fetch_xor", Op::OpAtomicXor, Op::OpAtomicXor, 1},
    {"flag_test_and_set", Op::OpAtomicFlagTestAndSet, Op::OpAtomicFlagTestAndSet, 0},
    {"flag_clear", Op::OpAtomicFlagClear, Op::OpAtomicFlagClear, 0},
};

llvm::Type* integer_of(Call& call) {
  return call.builder.getIntNTy(call.first_type.bits);
}

/// Floats go as integers, which is all that some of the instructions take.
Value* emit_atomic(Call& call, Op opcode, std::vector<Value*> operands) {
  for (Value*& operand : operands) {
    if (operand->getType()->isFloatingPointTy()) {
      operand = call.builder.CreateBitCast(operand, integer_of(call));
    }
  }
  Placeholder placeholder{.opcode = opcode, .pointee = NumberType{false, call.first_type.bits}};
  if (call.first_type.bits == 64) {
    placeholder.capability = spv::Capability::Int64Atomics;
  }
  const bool gives_number = !call.type()->isVoidTy() && opcode != Op::OpAtomicFlagTestAndSet;
  return call.emit(placeholder, gives_number ? integer_of(call) : call.type(), operands);
}

Value* translate_operation(Call& call, const Atomic& atomic, Semantics usual_order) {
  Value* order = look_up(call, atomic.values + 1, orders, usual_order);
  std::vector<Value*> operands{call[0], look_up(call, atomic.values + 2, scopes, Scope::Device),
                               order};
  if (atomic.values == 2) {
    operands.insert(operands.end(), {order, call[2]});
  }
  if (atomic.values >= 1) {
    operands.push_back(call[1]);
  }
  const Op opcode = call.first_is_signed ? atomic.if_signed : atomic.if_unsigned;
  return call.builder.CreateBitCast(emit_atomic(call, opcode, operands), call.type());
}

/// Also for the weak form, which may fail for no reason but need not. Version 1.4 dropped it.
Value* translate_compare_exchange(Call& call) {
  Value* expected = call.builder.CreateLoad(integer_of(call), call[1]);
  Value* found =
      emit_atomic(call, Op::OpAtomicCompareExchange,
                  {call[0], look_up(call, 5, scopes, Scope::Device),
                   look_up(call, 3, orders, Semantics::SequentiallyConsistent),
                   look_up(call, 4, orders, Semantics::SequentiallyConsistent), call[2], expected});
  call.builder.CreateStore(found, call[1]);
  return call.builder.CreateICmpEQ(found, expected);
}

Value* emit_barrier(Call& call, Scope group) {
  return call.emit({Op::OpControlBarrier}, call.type(),
                   {constant(call, group), look_up(call, 1, scopes, group),
                    with_memories(call, constant(call, Semantics::SequentiallyConsistent))});
}

Value* emit_fence(Call& call, Semantics usual_order) {
  return call.emit({Op::OpMemoryBarrier}, call.type(),
                   {look_up(call, 2, scopes, Scope::Workgroup),
                    with_memories(call, look_up(call, 1, orders, usual_order))});
}

}  // namespace

Value* translate_atomic(Call& call) {
  llvm::StringRef name = call.name;
  if (!name.consume_front("atomic_") && !name.consume_front("atom_")) {
    return nullptr;
  }
  name.consume_back("_explicit");
  if (name == "init") {
    return call.builder.CreateStore(call[1], call[0]);
  }
  if (name == "compare_exchange_strong" || name == "compare_exchange_weak") {
    return translate_compare_exchange(call);
  }
  if (call.first_type.is_float && name.starts_with("fetch_")) {
    return nullptr;  // Arithmetic on floats is an extension to SPIR-V.
  }
  for (const Atomic& atomic : old_atomics) {
    if (name == atomic.name) {
      return translate_operation(call, atomic, Semantics::MaskNone);
    }
  }
  for (const Atomic& atomic : c11_atomics) {
    if (name == atomic.name) {
      return translate_operation(call, atomic, Semantics::SequentiallyConsistent);
    }
  }
  return nullptr;
}

Value* translate_barrier(Call& call) {
  if (call.name == "barrier" || call.name == "work_group_barrier") {
    return emit_barrier(call, Scope::Workgroup);
  }
  if (call.name == "sub_group_barrier") {
    return emit_barrier(call, Scope::Subgroup);
  }
  if (call.name == "mem_fence" || call.name == "atomic_work_item_fence") {
    return emit_fence(call, Semantics::AcquireRelease);
  }
  if (call.name == "read_mem_fence") {
    return emit_fence(call, Semantics::Acquire);
  }
  return call.name == "write_mem_fence" ? emit_fence(call, Semantics::Release) : nullptr;
}

}  // namespace clpc::compiler::spirv

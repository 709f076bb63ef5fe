// Every atomic is a relaxed one, between fences if its order is stronger. The driver does the same,
// and it works on the architectures that have no ordered instructions.
#include "compiler/targets/nvidia/builtins/body.hpp"
#include "compiler/targets/nvidia/builtins/builtins.hpp"
#include "compiler/targets/nvidia/builtins/fences.hpp"

namespace clpc::compiler::nvidia {
namespace {

using llvm::AtomicRMWInst;
using llvm::Value;

constexpr auto relaxed = llvm::AtomicOrdering::Monotonic;

/// Clang's values of `memory_order`. The relaxed one is 0.
constexpr unsigned acquire_order = 2;
constexpr unsigned release_order = 3;
constexpr unsigned sequential_order = 5;

struct Update {
  const char* name;
  AtomicRMWInst::BinOp if_signed;
  AtomicRMWInst::BinOp if_float = if_signed;
  AtomicRMWInst::BinOp if_unsigned = if_signed;
};

constexpr Update updates[] = {
    {"add", AtomicRMWInst::Add, AtomicRMWInst::FAdd},
    {"inc", AtomicRMWInst::Add},
    {"sub", AtomicRMWInst::Sub, AtomicRMWInst::FSub},
    {"dec", AtomicRMWInst::Sub},
    {"and", AtomicRMWInst::And},
    {"or", AtomicRMWInst::Or},
    {"xor", AtomicRMWInst::Xor},
    {"xchg", AtomicRMWInst::Xchg},
    {"exchange", AtomicRMWInst::Xchg},
    {"min", AtomicRMWInst::Min, AtomicRMWInst::FMin, AtomicRMWInst::UMin},
    {"max", AtomicRMWInst::Max, AtomicRMWInst::FMax, AtomicRMWInst::UMax},
};

llvm::SyncScope::ID whole_device(Body& body) {
  return body.builder.getContext().getOrInsertSyncScopeID("device");
}

Value* update(Body& body, AtomicRMWInst::BinOp operation, Value* operand) {
  AtomicRMWInst* result =
      body.builder.CreateAtomicRMW(operation, body[0], operand, {}, relaxed, whole_device(body));
  result->setVolatile(true);
  return result;
}

/// Compares bits, as OpenCL does for floating-point types too. Gives the old bits, and success.
Value* compare_exchange(Body& body, Value* expected, Value* desired) {
  llvm::IRBuilder<>& builder = body.builder;
  llvm::Type* bits = builder.getIntNTy(desired->getType()->getScalarSizeInBits());
  expected = builder.CreateBitCast(expected, bits);
  llvm::AtomicCmpXchgInst* result =
      builder.CreateAtomicCmpXchg(body[0], expected, builder.CreateBitCast(desired, bits), {},
                                  relaxed, relaxed, whole_device(body));
  result->setVolatile(true);
  return result;
}

Value* compare_exchange_through_pointer(Body& body) {
  llvm::IRBuilder<>& builder = body.builder;
  Value* result = compare_exchange(body, builder.CreateLoad(body[2]->getType(), body[1]), body[2]);
  Value* success = builder.CreateExtractValue(result, 1);
  body.when(builder.CreateNot(success),
            [&] { builder.CreateStore(builder.CreateExtractValue(result, 0), body[1]); });
  return success;
}

/// Null if there is no such operation.
Value* perform(Body& body, llvm::StringRef operation) {
  llvm::IRBuilder<>& builder = body.builder;
  for (const Update& each : updates) {
    if (operation == each.name) {
      const auto if_integer = body.parameters[0].is_signed ? each.if_signed : each.if_unsigned;
      return update(body, body.type()->isFloatingPointTy() ? each.if_float : if_integer,
                    body.size() == 1 ? llvm::ConstantInt::get(body.type(), 1) : body[1]);
    }
  }
  if (operation == "cmpxchg") {
    return builder.CreateExtractValue(compare_exchange(body, body[1], body[2]), 0);
  }
  if (operation.starts_with("compare_exchange_")) {
    return compare_exchange_through_pointer(body);
  }
  if (operation == "flag_test_and_set") {
    return builder.CreateIsNotNull(update(body, AtomicRMWInst::Xchg, builder.getInt32(1)));
  }
  // In PTX a volatile access is a relaxed atomic one.
  if (operation == "load") {
    return builder.CreateLoad(body.type(), body[0], true);
  }
  if (operation == "store" || operation == "init" || operation == "flag_clear") {
    return builder.CreateStore(operation == "flag_clear" ? builder.getInt32(0) : body[1], body[0],
                               true);
  }
  return nullptr;
}

struct Ordering {
  /// A comparison has a second one, for when it fails.
  Values orders;
  Value* scope;
};

/// The orders follow the operands, and the scope follows those. Either may be left out.
Ordering ordering_of(Body& body, llvm::StringRef operation) {
  llvm::IRBuilder<>& builder = body.builder;
  Ordering ordering{{builder.getInt32(sequential_order)}, builder.getInt32(device_scope)};
  if (body.name.ends_with("_explicit")) {
    const bool compares = operation.starts_with("compare_exchange_");
    const unsigned last_of_one = operation == "load" || operation.starts_with("flag_") ? 1 : 2;
    const unsigned last = compares ? 4 : last_of_one;
    ordering.orders = compares ? Values{body[3], body[4]} : Values{body[last]};
    ordering.scope = body.size() > last + 1 ? body[last + 1] : ordering.scope;
  }
  Value* is_local = is_in(body, "shared");
  ordering.scope =
      builder.CreateSelect(is_local, builder.getInt32(work_group_scope), ordering.scope);
  return ordering;
}

/// No fence is needed if each order is relaxed, or is the one that binds only the other side.
void fence_one_side(Body& body, const Ordering& ordering, unsigned order_of_other_side) {
  llvm::IRBuilder<>& builder = body.builder;
  Value* is_needed = builder.getFalse();
  for (Value* order : ordering.orders) {
    Value* binds_this_side = builder.CreateICmpNE(order, builder.getInt32(order_of_other_side));
    is_needed = builder.CreateOr(
        is_needed, builder.CreateAnd(builder.CreateIsNotNull(order), binds_this_side));
  }
  body.when(is_needed, [&] { insert_fence(body, ordering.scope); });
}

Value* define_atomic(Body& body) {
  llvm::StringRef operation = body.name;
  if (!operation.consume_front("atomic_") && !operation.consume_front("atom_")) {
    return nullptr;
  }
  if (body.parameters.empty() || !body[0]->getType()->isPointerTy()) {
    return nullptr;
  }
  if (!body.parameters[0].is_atomic || operation == "init") {
    return perform(body, operation);
  }
  operation.consume_front("fetch_");
  operation.consume_back("_explicit");
  const Ordering ordering = ordering_of(body, operation);
  fence_one_side(body, ordering, acquire_order);
  Value* result = perform(body, operation);
  fence_one_side(body, ordering, release_order);
  return result;
}

}  // namespace

void define_atomics(llvm::Module& module) {
  define_functions(module, define_atomic);
}

}  // namespace clpc::compiler::nvidia

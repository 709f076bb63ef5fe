// Every atomic is a relaxed one, between fences if its order is stronger. The driver does the same,
// and it works on the architectures that have no ordered instructions.
#include "compiler/targets/nvidia/builtins/body.hpp"
#include "compiler/targets/nvidia/builtins/builtins.hpp"

namespace clpc::compiler::nvidia {
namespace {

using llvm::AtomicRMWInst;
using llvm::Value;

constexpr auto relaxed = llvm::AtomicOrdering::Monotonic;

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

llvm::SyncScope::ID device_scope(Body& body) {
  return body.builder.getContext().getOrInsertSyncScopeID("device");
}

Value* update(Body& body, AtomicRMWInst::BinOp operation, Value* operand) {
  AtomicRMWInst* result =
      body.builder.CreateAtomicRMW(operation, body[0], operand, {}, relaxed, device_scope(body));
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
                                  relaxed, relaxed, device_scope(body));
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

/// The order is the parameter after the operands. With none, it is sequential consistency.
Value* is_ordered(Body& body, llvm::StringRef operation) {
  if (!body.name.ends_with("_explicit")) {
    return body.builder.getTrue();
  }
  if (operation.starts_with("compare_exchange_")) {
    return body.builder.CreateIsNotNull(body.builder.CreateOr(body[3], body[4]));
  }
  return body.builder.CreateIsNotNull(
      body[operation == "load" || operation.starts_with("flag_") ? 1 : 2]);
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
  Value* ordered = is_ordered(body, operation);
  const auto fence = [&] { body.call(body.builder.getVoidTy(), "llvm.nvvm.membar.gl"); };
  body.when(ordered, fence);
  Value* result = perform(body, operation);
  body.when(ordered, fence);
  return result;
}

}  // namespace

void define_atomics(llvm::Module& module) {
  define_functions(module, define_atomic);
}

}  // namespace clpc::compiler::nvidia

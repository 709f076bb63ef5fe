// For operands of mixed signs Clang computes in 9, 17, 33 or 65 bits, which SPIR-V lacks. So the
// exact result is computed in two halves, of a width that it has.
#include "compiler/targets/spirv/lowering/overflow.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

namespace clpc::compiler::spirv {
namespace {

using llvm::Instruction;

struct Halves {
  llvm::Value* low;
  llvm::Value* high;
};

class DoubleWidth : public llvm::IRBuilder<> {
 public:
  DoubleWidth(Instruction& place, unsigned bits) : IRBuilder{&place}, half_{getIntNTy(bits)} {}

  /// A value of an odd width is a constant, or has just been extended.
  Halves extend(llvm::Value* value, bool is_signed) {
    const unsigned bits = half_->getBitWidth();
    if (const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(value)) {
      const llvm::APInt wide =
          is_signed ? constant->getValue().sext(2 * bits) : constant->getValue().zext(2 * bits);
      return {getInt(wide.trunc(bits)), getInt(wide.extractBits(bits, bits))};
    }
    if (!llvm::isPowerOf2_32(value->getType()->getIntegerBitWidth())) {
      const auto& cast = *llvm::cast<llvm::CastInst>(value);
      return extend(cast.getOperand(0), llvm::isa<llvm::SExtInst>(cast));
    }
    llvm::Value* low = CreateIntCast(value, half_, is_signed);
    return {low, is_signed ? CreateAShr(low, bits - 1) : llvm::ConstantInt::get(half_, 0)};
  }

  Halves apply(Instruction::BinaryOps operation, const Halves& a, const Halves& b) {
    llvm::Value* low = CreateBinOp(operation, a.low, b.low);
    if (operation == Instruction::Mul) {
      llvm::Value* high = high_product(a.low, b.low);
      high = CreateAdd(high, CreateMul(a.low, b.high));
      return {low, CreateAdd(high, CreateMul(a.high, b.low))};
    }
    llvm::Value* carry = CreateZExt(
        operation == Instruction::Add ? CreateICmpULT(low, a.low) : CreateICmpULT(a.low, b.low),
        half_);
    return {low, CreateBinOp(operation, CreateBinOp(operation, a.high, b.high), carry)};
  }

  llvm::Value* differ(const Halves& a, const Halves& b) {
    llvm::Value* in_low = CreateICmpNE(a.low, b.low);
    return CreateOr(in_low, CreateICmpNE(a.high, b.high));
  }

 private:
  llvm::Value* high_product(llvm::Value* a, llvm::Value* b) {
    const char* name = half_->getBitWidth() == 32 ? "_Z6mul_hijj" : "_Z6mul_himm";
    return CreateCall(GetInsertBlock()->getModule()->getOrInsertFunction(name, half_, half_, half_),
                      {a, b});
  }

  llvm::IntegerType* half_;
};

/// Clang cuts a wide result to its own type, and compares that, extended again, with the whole.
void replace_wide_result(Instruction& result, const Halves& exact, DoubleWidth& builder) {
  for (llvm::User* user : llvm::to_vector(result.users())) {
    if (llvm::isa<llvm::TruncInst>(user)) {
      user->replaceAllUsesWith(builder.CreateTrunc(exact.low, user->getType()));
    }
  }
  for (llvm::User* user : llvm::to_vector(result.users())) {
    if (auto* test = llvm::dyn_cast<llvm::ICmpInst>(user)) {
      llvm::Value* cut = test->getOperand(test->getOperand(0) == &result ? 1 : 0);
      test->replaceAllUsesWith(builder.differ(exact, builder.extend(cut, true)));
    }
  }
}

}  // namespace

void expand_overflow(llvm::WithOverflowInst& call) {
  llvm::Type* type = call.getLHS()->getType();
  const unsigned bits = type->getScalarSizeInBits();
  const auto is_known = [&](const llvm::Value* each) {
    return llvm::isPowerOf2_32(bits) ||
           llvm::isa<llvm::ConstantInt, llvm::SExtInst, llvm::ZExtInst>(each);
  };
  if (!type->isIntegerTy() || bits > 65 || !is_known(call.getLHS()) || !is_known(call.getRHS())) {
    return;
  }
  DoubleWidth builder{call, bits <= 33 ? 32U : 64U};
  const Halves left = builder.extend(call.getLHS(), call.isSigned());
  const Halves exact =
      builder.apply(call.getBinaryOp(), left, builder.extend(call.getRHS(), call.isSigned()));
  const bool is_odd = !llvm::isPowerOf2_32(bits);
  llvm::SmallVector<llvm::WeakVH> replaced;
  for (llvm::User* user : llvm::to_vector(call.users())) {
    auto& part = *llvm::cast<llvm::ExtractValueInst>(user);
    llvm::append_range(replaced, part.users());
    replaced.emplace_back(&part);
    if (is_odd && part.getIndices()[0] == 0) {
      replace_wide_result(part, exact, builder);
    } else if (is_odd) {
      part.replaceAllUsesWith(builder.getFalse());
    } else {
      llvm::Value* cut = builder.CreateTrunc(exact.low, type);
      part.replaceAllUsesWith(part.getIndices()[0] == 0
                                  ? cut
                                  : builder.differ(exact, builder.extend(cut, call.isSigned())));
    }
  }
  for (const llvm::WeakVH& each : replaced) {
    if (each != nullptr) {
      llvm::RecursivelyDeleteTriviallyDeadInstructions(each);
    }
  }
}

}  // namespace clpc::compiler::spirv

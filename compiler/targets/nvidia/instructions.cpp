#include "compiler/targets/nvidia/instructions.hpp"

#include <fmt/core.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/targets/nvidia/builtins/body.hpp"
#include "compiler/targets/nvidia/builtins/roundings.hpp"

namespace clpc::compiler::nvidia {
namespace {

using llvm::Value;
namespace intrinsic = llvm::Intrinsic;

intrinsic::ID intrinsic_of(const Value* value) {
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(value);
  return call != nullptr ? call->getIntrinsicID() : intrinsic::not_intrinsic;
}

/// One instruction rounds, saturates and gives 0 for NaN, where the back end would use four. With
/// 64 bits on either side it gives another value for NaN.
Value* saturating_conversion(llvm::Instruction& instruction) {
  const intrinsic::ID id = intrinsic_of(&instruction);
  const unsigned bits = instruction.getType()->getScalarSizeInBits();
  if ((id != intrinsic::fptosi_sat && id != intrinsic::fptoui_sat) ||
      !llvm::is_contained({8U, 16U, 32U}, bits) ||
      !instruction.getOperand(0)->getType()->getScalarType()->isFloatTy()) {
    return nullptr;
  }
  Value* from = instruction.getOperand(0);
  const char* rounding = "rz";
  for (const Rounding& each : roundings) {
    if (intrinsic_of(from) == each.to_integer) {
      from = llvm::cast<llvm::Instruction>(from)->getOperand(0);
      rounding = each.in_ptx;
      break;
    }
  }
  const std::string text = fmt::format("cvt.{}i.sat.{}{}.f32 $0, $1;", rounding,
                                       id == intrinsic::fptosi_sat ? 's' : 'u', bits);
  llvm::IRBuilder<> builder{&instruction};
  return for_each_element(builder, instruction.getType(), {from}, [&](const Values& x, unsigned) {
    return builder.CreateTrunc(insert_ptx(builder, builder.getIntNTy(std::max(bits, 16U)), text, x),
                               builder.getIntNTy(bits));
  });
}

/// The back end reads three elements in two parts, and in local memory those meet in the same
/// banks. With this alignment, the fourth element is there to be read.
Value* whole_vector_read(llvm::Instruction& instruction) {
  auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
  auto* type = llvm::dyn_cast<llvm::FixedVectorType>(instruction.getType());
  if (load == nullptr || !load->isSimple() || type == nullptr || type->getNumElements() != 3 ||
      load->getAlign().value() < load->getDataLayout().getTypeAllocSize(type)) {
    return nullptr;
  }
  llvm::IRBuilder<> builder{load};
  Value* four = builder.CreateAlignedLoad(llvm::FixedVectorType::get(type->getElementType(), 4),
                                          load->getPointerOperand(), load->getAlign());
  return builder.CreateShuffleVector(four, {0, 1, 2});
}

bool is_sum(const llvm::User* user) {
  return llvm::is_contained({llvm::Instruction::FAdd, llvm::Instruction::FSub},
                            llvm::cast<llvm::Instruction>(user)->getOpcode());
}

bool is_product(const llvm::Instruction* instruction) {
  return instruction != nullptr && instruction->getOpcode() == llvm::Instruction::FMul &&
         instruction->hasAllowContract();
}

/// The driver's compiler does not fuse a product that is also needed by itself, as `weight` is in
/// `total += weight; sum += weight * x`. It leaves that to ptxas.
Value* shared_product(llvm::Instruction& instruction) {
  const auto needs_it_rounded = [](const llvm::User* user) {
    return !is_sum(user) &&
           !llvm::isa<llvm::ExtractElementInst, llvm::ShuffleVectorInst, llvm::UnaryOperator>(user);
  };
  llvm::Type* type = instruction.getType()->getScalarType();
  if (!is_product(&instruction) || type->isHalfTy() || llvm::none_of(instruction.users(), is_sum) ||
      llvm::none_of(instruction.users(), needs_it_rounded)) {
    return nullptr;
  }
  const bool flushes = instruction.getFunction()->getDenormalMode(type->getFltSemantics()) ==
                       llvm::DenormalMode::getPreserveSign();
  const std::string text =
      fmt::format("mul{}.f{} $0, $1, $2;", flushes ? ".ftz" : "", type->getScalarSizeInBits());
  llvm::IRBuilder<> builder{&instruction};
  return for_each_element(
      builder, instruction.getType(), {instruction.getOperand(0), instruction.getOperand(1)},
      [&](const Values& x, unsigned) { return insert_ptx(builder, type, text, x); });
}

/// In `a * b + c * d` the driver fuses the first product. The back end fuses the left operand, but
/// the optimiser may have swapped the two.
Value* sum_of_products(llvm::Instruction& sum) {
  if (!is_sum(&sum) || !sum.hasAllowContract()) {
    return nullptr;
  }
  auto* left = llvm::dyn_cast<llvm::Instruction>(sum.getOperand(0));
  auto* right = llvm::dyn_cast<llvm::Instruction>(sum.getOperand(1));
  if (!is_product(left) || !is_product(right) || !right->hasOneUse() ||
      left->getParent() != sum.getParent() || right->getParent() != sum.getParent() ||
      !right->comesBefore(left)) {
    return nullptr;
  }
  llvm::IRBuilder<> builder{&sum};
  Value* factor = sum.getOpcode() == llvm::Instruction::FSub
                      ? builder.CreateFNeg(right->getOperand(0))
                      : right->getOperand(0);
  return builder.CreateFMA(factor, right->getOperand(1), left);
}

}  // namespace

void choose_instructions(llvm::Function& function) {
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    for (const auto respell :
         {saturating_conversion, whole_vector_read, shared_product, sum_of_products}) {
      if (Value* replacement = respell(instruction)) {
        instruction.replaceAllUsesWith(replacement);
        instruction.eraseFromParent();
        break;
      }
    }
  }
}

}  // namespace clpc::compiler::nvidia

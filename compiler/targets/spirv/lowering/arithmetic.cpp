// Built-ins as plain arithmetic, where SPIR-V 1.0 has no instruction or drivers make less of it.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "compiler/backend/builtin_names.hpp"
#include "compiler/targets/spirv/lowering/lowering.hpp"
#include "compiler/targets/spirv/lowering/overflow.hpp"

namespace clpc::compiler::spirv {
namespace {

using llvm::APInt;
using llvm::CmpInst;
using Operand = llvm::Value*;

/// One call. Each function gives what replaces it, or null for a call of another kind.
class Expansion : private llvm::IRBuilder<> {
 public:
  explicit Expansion(llvm::CallInst& call) : IRBuilder{&call}, call_{call} {}

  Operand expand() {
    if (call_.getIntrinsicID() != llvm::Intrinsic::not_intrinsic) {
      return intrinsic();
    }
    if (parameters_.empty() || parameters_[0].is_float) {
      return nullptr;
    }
    if (name_ == "any" || name_ == "all") {
      return any_or_all();
    }
    return name_.starts_with("convert_") ? conversion() : index_arithmetic();
  }

 private:
  Operand argument(unsigned index) const { return call_.getArgOperand(index); }
  Operand number(std::uint64_t value) const { return llvm::ConstantInt::get(type_, value); }

  Operand fold_components(Operand vector, llvm::function_ref<Operand(Operand, Operand)> join) {
    const auto* type = llvm::dyn_cast<llvm::FixedVectorType>(vector->getType());
    Operand result = type != nullptr ? CreateExtractElement(vector, getInt32(0)) : vector;
    for (unsigned i = 1; type != nullptr && i < type->getNumElements(); ++i) {
      result = join(result, CreateExtractElement(vector, getInt32(i)));
    }
    return result;
  }

  /// These test the components' highest bits.
  Operand any_or_all() {
    const auto join = [&](Operand left, Operand right) {
      return name_ == "any" ? CreateOr(left, right) : CreateAnd(left, right);
    };
    return CreateZExt(CreateIsNeg(fold_components(argument(0), join)), type_);
  }

  /// Khronos' translator, which drivers build on, turns OpenCL.std's integer instructions into
  /// calls that seem to have side effects. An index or a loop's bound that passes through one is
  /// then lost on the driver's optimiser.
  Operand index_arithmetic() {
    if (name_ == "mul24" || name_ == "mad24") {
      const Operand product = CreateMul(argument(0), argument(1));
      return name_ == "mul24" ? product : CreateAdd(product, argument(2));
    }
    const auto limited = [&](Operand value, unsigned limit_index, bool from_above) {
      Operand limit = argument(limit_index);
      if (limit->getType() != type_) {
        limit = CreateVectorSplat(llvm::cast<llvm::VectorType>(type_)->getElementCount(), limit);
      }
      const CmpInst::Predicate less =
          parameters_[0].is_signed ? CmpInst::ICMP_SLT : CmpInst::ICMP_ULT;
      return CreateSelect(
          CreateICmp(from_above ? less : CmpInst::getSwappedPredicate(less), value, limit), value,
          limit);
    };
    if (name_ == "min" || name_ == "max") {
      return limited(argument(0), 1, name_ == "min");
    }
    return name_ == "clamp" ? limited(limited(argument(0), 1, false), 2, true) : nullptr;
  }

  Operand conversion() {
    if (!type_->isIntOrIntVectorTy()) {
      return nullptr;
    }
    const bool from_signed = parameters_[0].is_signed;
    const bool to_signed = !name_.starts_with("convert_u");
    const unsigned from = parameters_[0].bits;
    Operand value = argument(0);
    const auto limit = [&](CmpInst::Predicate beyond, const APInt& bound) {
      const Operand constant = llvm::ConstantInt::get(value->getType(), bound);
      value = CreateSelect(CreateICmp(beyond, value, constant), constant, value);
    };
    if (llvm::StringRef{name_}.contains("_sat")) {
      if (from_signed && (!to_signed || bits_ < from)) {
        limit(CmpInst::ICMP_SLT,
              to_signed ? APInt::getSignedMinValue(bits_).sext(from) : APInt::getZero(from));
      }
      const unsigned magnitude_bits = to_signed ? bits_ - 1 : bits_;
      if (magnitude_bits < (from_signed ? from - 1 : from)) {
        limit(from_signed ? CmpInst::ICMP_SGT : CmpInst::ICMP_UGT,
              APInt::getLowBitsSet(from, magnitude_bits));
      }
    }
    return CreateIntCast(value, type_, from_signed);
  }

  /// Swaps the halves, then theirs, and so on down to pieces of `smallest` bits.
  Operand reversed(unsigned smallest) {
    Operand value = argument(0);
    for (unsigned piece = bits_ / 2; piece >= smallest; piece /= 2) {
      const Operand low = llvm::ConstantInt::get(
          type_, APInt::getSplat(bits_, APInt::getLowBitsSet(2 * piece, piece)));
      const Operand raised = CreateShl(CreateAnd(value, low), piece);
      value = CreateOr(raised, CreateAnd(CreateLShr(value, piece), low));
    }
    return value;
  }

  Operand funnel_shift(bool left) {
    const Operand asked = CreateAnd(argument(2), bits_ - 1);
    const Operand rest = CreateSub(number(bits_), asked);
    const Operand high = CreateShl(argument(0), left ? asked : rest);
    const Operand joined = CreateOr(high, CreateLShr(argument(1), left ? rest : asked));
    // A shift by the whole width is undefined.
    return CreateSelect(CreateIsNull(asked), argument(left ? 0 : 1), joined);
  }

  /// `__builtin_isnan` and its kin. Each class is a range of the number's bits.
  Operand classification() {
    llvm::Type* source = argument(0)->getType();
    const llvm::fltSemantics& format = source->getScalarType()->getFltSemantics();
    const Operand bits = CreateBitCast(
        argument(0), source->getWithNewType(getIntNTy(source->getScalarSizeInBits())));
    const APInt normal = llvm::APFloat::getSmallestNormalized(format).bitcastToAPInt();
    const APInt infinite = llvm::APFloat::getInf(format).bitcastToAPInt();
    const APInt quiet = llvm::APFloat::getQNaN(format).bitcastToAPInt();
    const APInt sign = APInt::getSignMask(normal.getBitWidth());
    const APInt starts[] = {sign & 0, (sign & 0) + 1, normal, infinite, infinite + 1, quiet, sign};
    constexpr llvm::FPClassTest positive[] = {llvm::fcPosZero,   llvm::fcPosSubnormal,
                                              llvm::fcPosNormal, llvm::fcPosInf,
                                              llvm::fcSNan,      llvm::fcQNan};
    const std::uint64_t asked = llvm::cast<llvm::ConstantInt>(argument(1))->getZExtValue();
    Operand result = number(0);
    for (std::size_t i = 0; i < 2 * std::size(positive); ++i) {
      const bool is_negative = i % 2 == 1;
      if ((asked & (is_negative ? llvm::fneg(positive[i / 2]) : positive[i / 2])) != 0) {
        const Operand past_start =
            CreateSub(bits, llvm::ConstantInt::get(
                                bits->getType(), starts[i / 2] | (is_negative ? sign : sign & 0)));
        result = CreateOr(
            result,
            CreateICmpULT(past_start, llvm::ConstantInt::get(bits->getType(),
                                                             starts[i / 2 + 1] - starts[i / 2])));
      }
    }
    return result;
  }

  Operand intrinsic() {
    switch (call_.getIntrinsicID()) {
      case llvm::Intrinsic::bitreverse:
        return reversed(1);
      case llvm::Intrinsic::bswap:
        return reversed(8);
      case llvm::Intrinsic::fshl:
      case llvm::Intrinsic::fshr:
        return funnel_shift(call_.getIntrinsicID() == llvm::Intrinsic::fshl);
      case llvm::Intrinsic::is_fpclass:
        return classification();
      default:
        return nullptr;
    }
  }

  llvm::CallInst& call_;
  llvm::Type* type_ = call_.getType();
  unsigned bits_ = type_->getScalarSizeInBits();
  std::string name_ = source_name(*call_.getCalledFunction());
  std::vector<ParameterType> parameters_ = source_parameters(*call_.getCalledFunction());
};

}  // namespace

void expand_arithmetic(llvm::Module& module) {
  std::vector<llvm::CallInst*> calls;
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      if (call != nullptr && call->getCalledFunction() != nullptr &&
          call->getCalledFunction()->isDeclaration()) {
        calls.push_back(call);
      }
    }
  }
  for (llvm::CallInst* call : calls) {
    if (auto* checked = llvm::dyn_cast<llvm::WithOverflowInst>(call)) {
      expand_overflow(*checked);
    } else if (const Operand replacement = Expansion{*call}.expand()) {
      call->replaceAllUsesWith(replacement);
      call->eraseFromParent();
    }
  }
}

}  // namespace clpc::compiler::spirv

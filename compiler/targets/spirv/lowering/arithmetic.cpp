// Built-ins that SPIR-V 1.0 has no instruction for, as plain arithmetic that every driver takes.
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
    using Rule = Operand (Expansion::*)();
    constexpr std::pair<std::string_view, Rule> rules[] = {
        {"any", &Expansion::any_or_all},
        {"all", &Expansion::any_or_all},
        {"convert_", &Expansion::conversion},
        {"dot", &Expansion::dot_product},
        {"bitfield_insert", &Expansion::insertion},
        {"bitfield_extract_", &Expansion::extraction},
        {"bit_reverse", &Expansion::reversal},
    };
    const auto* rule = std::ranges::find_if(
        rules, [&](const auto& each) { return name_.starts_with(each.first); });
    return rule != std::end(rules) ? (this->*rule->second)() : nullptr;
  }

 private:
  Operand argument(unsigned index) const { return call_.getArgOperand(index); }
  Operand number(std::uint64_t value) const { return llvm::ConstantInt::get(type_, value); }

  /// A count of bits, in each component of the result's type.
  Operand count_at(unsigned index) {
    const Operand scalar = CreateZExtOrTrunc(argument(index), type_->getScalarType());
    const auto* vector = llvm::dyn_cast<llvm::VectorType>(type_);
    return vector != nullptr ? CreateVectorSplat(vector->getElementCount(), scalar) : scalar;
  }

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

  /// Of four bytes each, as vectors or packed into a `uint`, with the signs in the name.
  Operand dot_product() {
    const llvm::StringRef packing = llvm::StringRef{name_}.split("packed_").second;
    const auto is_signed = [&](unsigned side) {
      return packing.empty() ? parameters_[side].is_signed : packing[side] == 's';
    };
    const auto widened = [&](unsigned side) {
      const Operand bytes =
          CreateBitCast(argument(side), llvm::FixedVectorType::get(getInt8Ty(), 4));
      return CreateIntCast(bytes, llvm::FixedVectorType::get(type_, 4), is_signed(side));
    };
    const Operand left = widened(0);
    const Operand sum = fold_components(CreateMul(left, widened(1)),
                                        [&](Operand a, Operand b) { return CreateAdd(a, b); });
    return call_.arg_size() == 2
               ? sum
               : CreateBinaryIntrinsic(is_signed(0) || is_signed(1) ? llvm::Intrinsic::sadd_sat
                                                                    : llvm::Intrinsic::uadd_sat,
                                       sum, argument(2));
  }

  /// `if_empty` where the field has no bits, since a shift by the whole width is undefined.
  Operand unless_empty(Operand count, Operand field, Operand if_empty) {
    return CreateSelect(CreateIsNull(count), if_empty, field);
  }

  Operand insertion() {
    const Operand offset = count_at(2);
    const Operand count = count_at(3);
    const Operand mask = CreateShl(
        CreateLShr(llvm::Constant::getAllOnesValue(type_), CreateSub(number(bits_), count)),
        offset);
    const Operand changes = CreateAnd(CreateXor(argument(0), CreateShl(argument(1), offset)), mask);
    return unless_empty(count, CreateXor(argument(0), changes), argument(0));
  }

  Operand extraction() {
    const Operand count = count_at(2);
    const Operand rest = CreateSub(number(bits_), count);
    const Operand at_top = CreateShl(argument(0), CreateSub(rest, count_at(1)));
    return unless_empty(
        count, name_.ends_with("_signed") ? CreateAShr(at_top, rest) : CreateLShr(at_top, rest),
        number(0));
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

  Operand reversal() { return reversed(1); }

  Operand funnel_shift(bool left) {
    const Operand asked = CreateAnd(argument(2), bits_ - 1);
    const Operand rest = CreateSub(number(bits_), asked);
    const Operand high = CreateShl(argument(0), left ? asked : rest);
    return unless_empty(asked, CreateOr(high, CreateLShr(argument(1), left ? rest : asked)),
                        argument(left ? 0 : 1));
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

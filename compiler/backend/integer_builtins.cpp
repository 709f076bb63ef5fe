#include "compiler/backend/integer_builtins.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "compiler/backend/builtin_names.hpp"

namespace clpc::compiler {
namespace {

using Operand = llvm::Value*;

class IntegerBuiltin : private llvm::IRBuilder<> {
 public:
  explicit IntegerBuiltin(llvm::CallInst& call) : IRBuilder{&call}, call_{call} {}

  /// What replaces the call; null if it is of another function.
  Operand expand() {
    if (parameters_.empty() || parameters_[0].is_float) {
      return nullptr;
    }
    if (name_.starts_with("dot")) {
      return dot_product();
    }
    if (name_.starts_with("bitfield_")) {
      return name_ == "bitfield_insert" ? insertion() : extraction();
    }
    return name_ == "bit_reverse" ? CreateUnaryIntrinsic(llvm::Intrinsic::bitreverse, argument(0))
                                  : nullptr;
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
    const Operand products = CreateMul(left, widened(1));
    Operand sum = number(0);
    for (unsigned i = 0; i < 4; ++i) {
      sum = CreateAdd(CreateExtractElement(products, getInt32(i)), sum);
    }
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

  llvm::CallInst& call_;
  llvm::Type* type_ = call_.getType();
  unsigned bits_ = type_->getScalarSizeInBits();
  std::string name_ = source_name(*call_.getCalledFunction());
  std::vector<ParameterType> parameters_ = source_parameters(*call_.getCalledFunction());
};

}  // namespace

void expand_integer_builtins(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (!function.isDeclaration()) {
      continue;
    }
    for (llvm::User* user : llvm::make_early_inc_range(function.users())) {
      auto* call = llvm::dyn_cast<llvm::CallInst>(user);
      const Operand replacement = call != nullptr ? IntegerBuiltin{*call}.expand() : nullptr;
      if (replacement == nullptr) {
        break;
      }
      call->replaceAllUsesWith(replacement);
      call->eraseFromParent();
    }
  }
}

}  // namespace clpc::compiler

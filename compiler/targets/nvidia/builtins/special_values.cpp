// OpenCL prescribes the results for zeros and infinities, with their signs. Each function here
// calls the library's of the same name, and corrects those.
#include "base/text.hpp"
#include "compiler/targets/nvidia/builtins/body.hpp"
#include "compiler/targets/nvidia/builtins/builtins.hpp"

namespace clpc::compiler::nvidia {
namespace {

using llvm::Value;

/// In double precision, libclc gives +0 for -0.
constexpr const char* losing_sign = "asin asinpi atan atanpi erf expm1 sin sincos tan";

Value* is_even(llvm::IRBuilder<>& builder, Value* x) {
  Value* half = builder.CreateFMul(x, llvm::ConstantFP::get(x->getType(), 0.5));
  return builder.CreateFCmpOEQ(half, builder.CreateUnaryIntrinsic(llvm::Intrinsic::trunc, half));
}

/// The sign of `tanpi` of a whole number.
Value* sign_of_tangent(llvm::IRBuilder<>& builder, Value* x) {
  Value* keeps_sign = is_even(builder, x);
  return builder.CreateSelect(keeps_sign, x, builder.CreateFNeg(x));
}

/// Gamma is negative between an odd negative integer and the next. At its poles the sign is 0.
Value* sign_of_gamma(llvm::IRBuilder<>& builder, Value* x) {
  llvm::Type* integers = x->getType()->getWithNewType(builder.getInt32Ty());
  const auto number = [&](int value) { return llvm::ConstantInt::getSigned(integers, value); };
  Value* whole = builder.CreateUnaryIntrinsic(llvm::Intrinsic::floor, x);
  Value* alternating = builder.CreateSelect(is_even(builder, whole), number(1), number(-1));
  Value* up_to_zero = builder.CreateSelect(builder.CreateFCmpUEQ(whole, x), number(0), alternating);
  Value* is_positive = builder.CreateFCmpOGT(x, llvm::ConstantFP::getZero(x->getType()));
  return builder.CreateSelect(is_positive, number(1), up_to_zero);
}

Value* mend_function(Body& body) {
  if (body.size() == 0 || !body[0]->getType()->isFPOrFPVectorTy()) {
    return nullptr;
  }
  llvm::IRBuilder<>& builder = body.builder;
  const std::string& name = body.name;
  Value* x = body[0];
  Value* zero = llvm::ConstantFP::getZero(x->getType());
  const auto library = [&] { return body.call(body.type(), body.symbol, body.operands()); };
  const auto where = [&](llvm::FPClassTest operand, Value* result) {
    Value* applies = builder.createIsFPClass(x, operand);
    return builder.CreateSelect(applies, result, library());
  };
  if (x->getType()->getScalarType()->isDoubleTy() && base::has_word(losing_sign, name)) {
    return where(llvm::fcZero, x);
  }
  if (name == "fract") {
    return where(llvm::fcZero | llvm::fcInf, builder.CreateCopySign(zero, x));
  }
  if (name == "lgamma" || name == "lgamma_r") {
    if (name == "lgamma_r") {
      builder.CreateStore(sign_of_gamma(builder, x), body[1]);
    }
    Value* result = for_each_element(builder, body.type(), {x}, [&](const Values& one, unsigned) {
      return body.call(one[0]->getType(), scalar_symbol("lgamma", one), one);
    });
    return builder.CreateSelect(builder.createIsFPClass(x, llvm::fcInf),
                                llvm::ConstantFP::getInfinity(x->getType()), result);
  }
  if (base::has_word("cospi sinpi tanpi", name)) {
    Value* sign = name == "cospi" ? zero : name == "sinpi" ? x : sign_of_tangent(builder, x);
    Value* result = library();
    Value* is_zero = builder.CreateFCmpOEQ(result, zero);
    return builder.CreateSelect(is_zero, builder.CreateCopySign(zero, sign), result);
  }
  return nullptr;
}

}  // namespace

void mend_special_values(llvm::Module& module) {
  define_functions(module, mend_function);
}

}  // namespace clpc::compiler::nvidia

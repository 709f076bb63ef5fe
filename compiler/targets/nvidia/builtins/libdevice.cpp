#include "compiler/targets/nvidia/builtins/libdevice.hpp"

#include "base/text.hpp"

namespace clpc::compiler::nvidia {
namespace {

using llvm::Value;

/// These meet OpenCL's accuracy there, in both precisions. Its `hypot` of the largest `double`
/// overflows.
constexpr const char* in_libdevice =
    "acos acosh asin asinh atan atan2 atanh cbrt cos cosh cospi erf erfc exp exp10 exp2 expm1 fmod "
    "frexp ldexp lgamma log log10 log1p log2 logb nextafter pow remainder round rsqrt sin sinh "
    "sinpi tan tanh tgamma";

std::string symbol_for(const std::string& name, const Value* x) {
  return "__nv_" + name + (x->getType()->isFloatTy() ? "f" : "");
}

Value* call_libdevice(Body& body, const std::string& name, const Values& operands) {
  return body.call(operands[0]->getType(), symbol_for(name, operands[0]), operands);
}

Value* sine_and_cosine(Body& body, Value* x, Value* cosine) {
  Value* sine = body.builder.CreateAlloca(x->getType());
  body.call(body.builder.getVoidTy(), symbol_for("sincos", x), {x, sine, cosine});
  return body.builder.CreateLoad(x->getType(), sine);
}

/// `powr` is exp(y log x). It is NaN where that product is, and `pow` gives 1 or a signed power.
Value* power_of_positive(Body& body, Value* x, Value* y) {
  llvm::IRBuilder<>& builder = body.builder;
  const auto number = [&](double value) { return llvm::ConstantFP::get(x->getType(), value); };
  Value* size = builder.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, x);
  Value* power = call_libdevice(body, "pow", {size, y});
  Value* is_negative = builder.CreateFCmpULT(x, number(0));
  Value* has_no_logarithm = builder.createIsFPClass(x, llvm::fcZero | llvm::fcInf);
  Value* is_to_zero = builder.CreateAnd(has_no_logarithm, builder.createIsFPClass(y, llvm::fcZero));
  Value* is_one = builder.CreateFCmpOEQ(x, number(1));
  Value* is_from_one =
      builder.CreateAnd(is_one, builder.createIsFPClass(y, llvm::fcInf | llvm::fcNan));
  return builder.CreateSelect(builder.CreateOr({is_negative, is_to_zero, is_from_one}),
                              llvm::ConstantFP::getNaN(x->getType()), power);
}

/// `powi` multiplies, and each product adds up to one unit of error. OpenCL allows 16.
Value* whole_power(Body& body, const Values& operands) {
  llvm::IRBuilder<>& builder = body.builder;
  Value* most = builder.getInt32(16);
  Value* limited = builder.CreateBinaryIntrinsic(llvm::Intrinsic::umin, operands[1], most);
  Value* product = call_libdevice(body, "powi", {operands[0], limited});
  return body.replaced_if(builder.CreateICmpUGT(operands[1], most), product, [&] {
    return body.call(product->getType(), scalar_symbol("pown", operands), operands);
  });
}

}  // namespace

Value* from_libdevice(Body& body, const std::string& name, const Values& operands) {
  Value* x = operands[0];
  if (base::has_word(in_libdevice, name) || (name == "hypot" && x->getType()->isFloatTy())) {
    return call_libdevice(body, name, operands);
  }
  if (base::has_word("acospi asinpi atanpi atan2pi", name)) {
    // Whole multiples of a quarter turn come out exact, in both precisions.
    return body.builder.CreateFMul(call_libdevice(body, name.substr(0, name.size() - 2), operands),
                                   llvm::ConstantFP::get(x->getType(), llvm::numbers::inv_pi));
  }
  if (name == "sincos") {
    return sine_and_cosine(body, x, operands[1]);
  }
  if (name == "powr") {
    return power_of_positive(body, x, operands[1]);
  }
  return name == "pown" ? whole_power(body, operands) : nullptr;
}

}  // namespace clpc::compiler::nvidia

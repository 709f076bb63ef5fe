// Most functions come from libdevice, where that is installed. libclc has the rest, but not the
// hardware's fast approximations, and some of its functions need mending.
#include <fmt/core.h>

#include "base/text.hpp"
#include "compiler/backend/builtin_names.hpp"
#include "compiler/targets/nvidia/builtins/body.hpp"
#include "compiler/targets/nvidia/builtins/builtins.hpp"
#include "compiler/targets/nvidia/builtins/libdevice.hpp"

namespace clpc::compiler::nvidia {
namespace {

using llvm::Value;

/// libclc's single-precision forms of these are wrong for subnormal operands or results.
constexpr const char* flushing = "erfc exp exp2 fmod ldexp remainder remquo rootn";

/// As with the driver, relaxed maths makes these their `native_` forms.
constexpr const char* relaxable = "cos divide exp exp10 log log10 log2 powr recip sin sincos tan";

struct Settings {
  bool has_libdevice;
  bool flushes_subnormals;
  bool relaxes_maths;
};

/// The `native_` functions, of one element.
class Approximations {
 public:
  Approximations(Body& body, const Settings& settings)
      : builder_{body.builder}, suffix_{settings.flushes_subnormals ? ".ftz.f32" : ".f32"} {}

  /// Null if there is no such function.
  Value* compute(const std::string& name, const Values& x) {
    constexpr double ln_2 = llvm::numbers::ln2;
    constexpr double ln_10 = llvm::numbers::ln10;
    const std::map<std::string, std::function<Value*()>> functions{
        {"cos", [&] { return run("cos", x); }},
        {"sin", [&] { return run("sin", x); }},
        {"sincos", [&] { return sine_and_cosine(x[0], x[1]); }},
        {"sqrt", [&] { return run("sqrt", x); }},
        {"rsqrt", [&] { return run("rsqrt", x); }},
        {"recip", [&] { return run("rcp", x); }},
        {"divide", [&] { return run("div", x); }},
        {"tan", [&] { return run("div", {run("sin", x), run("cos", x)}); }},
        {"exp2", [&] { return run("ex2", x); }},
        {"exp", [&] { return run("ex2", {times(x[0], 1 / ln_2)}); }},
        {"exp10", [&] { return run("ex2", {times(x[0], ln_10 / ln_2)}); }},
        {"log2", [&] { return run("lg2", x); }},
        {"log", [&] { return times(run("lg2", x), ln_2); }},
        {"log10", [&] { return times(run("lg2", x), ln_2 / ln_10); }},
        {"powr", [&] { return run("ex2", {builder_.CreateFMul(run("lg2", {x[0]}), x[1])}); }},
    };
    const auto found = functions.find(name);
    return found == functions.end() ? nullptr : found->second();
  }

 private:
  Value* run(const char* operation, const Values& operands) {
    return insert_ptx(builder_, builder_.getFloatTy(),
                      fmt::format("{}.approx{} $0, $1{};", operation, suffix_,
                                  operands.size() == 2 ? ", $2" : ""),
                      operands);
  }

  Value* sine_and_cosine(Value* x, Value* cosine) {
    builder_.CreateStore(run("cos", {x}), cosine);
    return run("sin", {x});
  }

  Value* times(Value* x, double factor) {
    return builder_.CreateFMul(x, llvm::ConstantFP::get(x->getType(), factor));
  }

  llvm::IRBuilder<>& builder_;
  const char* suffix_;
};

/// Calls libclc's scalar form, without the operands that it gets wrong.
Value* call_mended(Body& body, llvm::Type* result, const std::string& name, Values operands,
                   bool rarely = false) {
  llvm::IRBuilder<>& builder = body.builder;
  Value* x = operands[0];
  if (name.starts_with("pow") && operands[1]->getType()->isDoubleTy()) {
    // A product overflows within it. This exponent is even, and large enough for every base.
    Value* limit = llvm::ConstantFP::get(result, 0x1p64);
    Value* size = builder.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, operands[1]);
    Value* is_finite = builder.createIsFPClass(size, llvm::fcFinite);
    Value* is_huge = builder.CreateAnd(is_finite, builder.CreateFCmpOGT(size, limit));
    operands[1] =
        builder.CreateSelect(is_huge, builder.CreateCopySign(limit, operands[1]), operands[1]);
  }
  if (name == "ldexp") {
    // A sum of exponents overflows within it.
    constexpr int limit = 4096;
    operands[1] = builder.CreateBinaryIntrinsic(
        llvm::Intrinsic::smax,
        builder.CreateBinaryIntrinsic(llvm::Intrinsic::smin, operands[1], builder.getInt32(limit)),
        builder.getInt32(-limit));
  }
  llvm::CallInst* call = body.call(result, scalar_symbol(name, operands), operands);
  if (rarely) {
    call->setIsNoInline();
  }
  return name == "ldexp" ? builder.CreateSelect(builder.createIsFPClass(x, llvm::fcNan), x, call)
                         : call;
}

/// libclc's result, unless it may have flushed. Then that of double precision, which is slow on
/// most GPUs.
Value* keep_subnormals(Body& body, const std::string& name, const Values& operands) {
  llvm::IRBuilder<>& builder = body.builder;
  llvm::Type* type = body.type()->getScalarType();
  Value* quick = call_mended(body, type, name, operands);
  Value* doubtful = builder.createIsFPClass(quick, llvm::fcZero | llvm::fcSubnormal);
  Values wide = operands;
  for (Value*& operand : wide) {
    if (operand->getType()->isFloatTy()) {
      doubtful = builder.CreateOr(doubtful, builder.createIsFPClass(operand, llvm::fcSubnormal));
      operand = builder.CreateFPExt(operand, builder.getDoubleTy());
    }
  }
  return body.replaced_if(doubtful, quick, [&] {
    return builder.CreateFPTrunc(call_mended(body, builder.getDoubleTy(), name, wide, true), type);
  });
}

/// One element of the result; null if libclc's own function will do.
Value* compute(Body& body, const Values& operands, const Settings& settings) {
  const bool is_single = operands[0]->getType()->isFloatTy();
  llvm::StringRef unprefixed = body.name;
  const bool is_native = unprefixed.consume_front("native_");
  unprefixed.consume_front("half_");
  const std::string name = unprefixed.str();
  if (is_single && (is_native || name == "rsqrt" ||
                    (settings.relaxes_maths && base::has_word(relaxable, name)))) {
    return Approximations{body, settings}.compute(name, operands);
  }
  if (Value* value = settings.has_libdevice ? from_libdevice(body, name, operands) : nullptr) {
    return value;
  }
  if (is_single && !settings.flushes_subnormals && base::has_word(flushing, name)) {
    return keep_subnormals(body, name, operands);
  }
  const bool is_mended = name == "ldexp" || (!is_single && base::has_word("pow powr", name));
  return is_mended ? call_mended(body, body.type()->getScalarType(), name, operands) : nullptr;
}

/// Applies `compute` to each element. A last parameter that is a pointer gets a second result.
Value* define_function(Body& body, const Settings& settings) {
  if (body.size() == 0 || !body[0]->getType()->isFPOrFPVectorTy()) {
    return nullptr;
  }
  llvm::IRBuilder<>& builder = body.builder;
  Values operands = body.operands();
  Value* second_result = operands.back()->getType()->isPointerTy() ? operands.back() : nullptr;
  llvm::Type* second_type =
      body.name == "sincos" ? body.type()->getScalarType() : builder.getInt32Ty();
  if (second_result != nullptr) {
    operands.back() = builder.CreateAlloca(second_type);
  }
  const auto one_element = [&](const Values& elements, unsigned index) {
    Value* value = compute(body, elements, settings);
    if (value != nullptr && second_result != nullptr) {
      Value* place = builder.CreateConstGEP1_32(second_type, second_result, index);
      builder.CreateStore(builder.CreateLoad(second_type, operands.back()), place);
    }
    return value;
  };
  return for_each_element(builder, body[0]->getType(), operands, one_element);
}

}  // namespace

void define_maths(gpu::Compilation& compilation, bool has_libdevice) {
  if (!has_libdevice) {
    define_gamma(compilation);
  }
  mend_special_values(compilation.module());
  const Settings settings{has_libdevice, compilation.flushes_subnormals(),
                          compilation.relaxes_maths()};
  define_functions(compilation.module(),
                   [&](Body& body) { return define_function(body, settings); });
}

}  // namespace clpc::compiler::nvidia

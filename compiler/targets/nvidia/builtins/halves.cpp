// libclc has no built-ins on `half`. Those that only move bits become its functions on `short`, and
// the others its functions on `float`, whose result is rounded.
#include <llvm/ADT/StringExtras.h>

#include "base/text.hpp"
#include "compiler/targets/nvidia/builtins/body.hpp"
#include "compiler/targets/nvidia/builtins/builtins.hpp"

namespace clpc::compiler::nvidia {
namespace {

using llvm::Type;
using llvm::Value;

constexpr const char* half_in_symbols = "Dh";

bool holds_halves(const Type* type) {
  return type->getScalarType()->isHalfTy();
}

std::string replaced(llvm::StringRef text, llvm::StringRef from, llvm::StringRef to) {
  return llvm::join(llvm::split(text, from), to);
}

bool only_moves_bits(const std::string& name) {
  return name.starts_with("vload") || name.starts_with("vstore") || name.starts_with("async_") ||
         base::has_word("bitselect prefetch select shuffle shuffle2", name);
}

Value* as_shorts(Body& body) {
  llvm::IRBuilder<>& builder = body.builder;
  const auto bits_for = [&](Type* type) {
    return holds_halves(type) ? type->getWithNewType(builder.getInt16Ty()) : type;
  };
  Values operands = body.operands();
  for (Value*& operand : operands) {
    operand = builder.CreateBitCast(operand, bits_for(operand->getType()));
  }
  // Not the type of a mask, since a symbol spells a type that comes twice in another way.
  const char* shorts = body.parameters.back().name == "short" ? "t" : "s";
  return builder.CreateBitCast(
      body.call(bits_for(body.type()), replaced(body.symbol, half_in_symbols, shorts), operands),
      body.type());
}

Value* as_floats(Body& body) {
  llvm::IRBuilder<>& builder = body.builder;
  Type* wide = body[0]->getType()->getWithNewType(builder.getFloatTy());
  std::string symbol = replaced(body.symbol, half_in_symbols, "f");
  Values operands = body.operands();
  for (Value*& operand : operands) {
    if (holds_halves(operand->getType())) {
      operand =
          builder.CreateFPExt(operand, operand->getType()->getWithNewType(builder.getFloatTy()));
    }
  }
  const bool gives_two_reals = base::has_word("fract modf sincos", body.name);
  if (gives_two_reals) {
    operands[1] = builder.CreateAlloca(wide);
    symbol = replaced(replaced(symbol, "U3AS1", ""), "U3AS3", "");
  }
  // A comparison of vectors gives integers as wide as their elements.
  const bool is_mask = body.type()->isIntOrIntVectorTy(16) && !body.name.starts_with("convert_");
  Type* result = is_mask                     ? body.type()->getWithNewType(builder.getInt32Ty())
                 : holds_halves(body.type()) ? body.type()->getWithNewType(builder.getFloatTy())
                                             : body.type();
  Value* value = body.call(result, symbol, operands);
  if (gives_two_reals) {
    builder.CreateStore(builder.CreateFPTrunc(builder.CreateLoad(wide, operands[1]), body.type()),
                        body[1]);
  }
  if (body.name == "fract") {
    // It must not be rounded up to 1.
    Value* most = llvm::ConstantFP::get(wide, 1 - 0x1p-11);
    value = builder.CreateSelect(builder.CreateFCmpOGT(value, most), most, value);
  }
  return is_mask ? builder.CreateTrunc(value, body.type())
                 : builder.CreateFPCast(value, body.type());
}

Value* next_half(Body& body) {
  llvm::IRBuilder<>& builder = body.builder;
  Value* x = body[0];
  Value* y = body[1];
  Type* shorts = body.type()->getWithNewType(builder.getInt16Ty());
  Value* zero = llvm::ConstantFP::getZero(body.type());
  // Neighbours' bits differ by one.
  Value* is_positive = builder.CreateFCmpOGT(x, zero);
  Value* is_outward = builder.CreateICmpEQ(builder.CreateFCmpOLT(x, y), is_positive);
  Value* step = builder.CreateSelect(is_outward, llvm::ConstantInt::get(shorts, 1),
                                     llvm::Constant::getAllOnesValue(shorts));
  Value* next =
      builder.CreateBitCast(builder.CreateAdd(builder.CreateBitCast(x, shorts), step), body.type());
  Value* least = builder.CreateCopySign(llvm::ConstantFP::get(body.type(), 0x1p-24), y);
  next = builder.CreateSelect(builder.CreateFCmpOEQ(x, zero), least, next);
  next = builder.CreateSelect(builder.CreateFCmpOEQ(x, y), y, next);
  return builder.CreateSelect(builder.CreateFCmpUNO(x, y), llvm::ConstantFP::getQNaN(body.type()),
                              next);
}

/// It must be rounded correctly, and that of a `float` is approximate.
Value* square_root(Body& body) {
  llvm::IRBuilder<>& builder = body.builder;
  Value* wide = builder.CreateFPExt(body[0], body.type()->getWithNewType(builder.getDoubleTy()));
  return builder.CreateFPTrunc(builder.CreateUnaryIntrinsic(llvm::Intrinsic::sqrt, wide),
                               body.type());
}

Value* define_half_function(Body& body) {
  const std::string& name = body.name;
  llvm::IRBuilder<>& builder = body.builder;
  if (name == "nan" && holds_halves(body.type())) {
    return llvm::ConstantFP::getQNaN(body.type());
  }
  // `vload_half` and `convert_half` are conversions.
  if (!base::contains(body.symbol, half_in_symbols) || base::contains(name, "_half")) {
    return nullptr;
  }
  if (only_moves_bits(name)) {
    return as_shorts(body);
  }
  if (!holds_halves(body[0]->getType()) || base::contains(name, "group_")) {
    return nullptr;
  }
  if (name == "isnormal") {
    return builder.CreateIntCast(builder.createIsFPClass(body[0], llvm::fcNormal), body.type(),
                                 body.type()->isVectorTy());
  }
  // The hardware's conversion to `float` loses the sign of a NaN.
  if (name == "signbit") {
    Value* bits =
        builder.CreateBitCast(body[0], body[0]->getType()->getWithNewType(builder.getInt16Ty()));
    return builder.CreateIntCast(builder.CreateIsNeg(bits), body.type(), body.type()->isVectorTy());
  }
  if (name == "copysign") {
    return builder.CreateCopySign(body[0], body[1]);
  }
  if (name == "fma" || name == "mad") {
    return builder.CreateIntrinsic(body.type(), llvm::Intrinsic::fma, body.operands());
  }
  if (name == "sqrt") {
    return square_root(body);
  }
  return name == "nextafter" ? next_half(body) : as_floats(body);
}

}  // namespace

void define_halves(llvm::Module& module) {
  define_functions(module, define_half_function);
}

}  // namespace clpc::compiler::nvidia

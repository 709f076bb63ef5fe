// libclc's saturating conversions do not always give 0 for NaN, and its stores of `half` do not
// round tiny numbers away from zero. The hardware does both in an instruction or two.
#include <fmt/core.h>

#include "compiler/targets/nvidia/builtins/body.hpp"
#include "compiler/targets/nvidia/builtins/builtins.hpp"
#include "compiler/targets/nvidia/builtins/roundings.hpp"

namespace clpc::compiler::nvidia {
namespace {

using llvm::Value;

/// Null if the name has none.
const Rounding* rounding_of(const Body& body) {
  const auto* found = llvm::find_if(
      roundings, [&](const Rounding& each) { return body.name.ends_with(each.suffix); });
  return found == std::end(roundings) ? nullptr : found;
}

Value* saturate(Body& body) {
  const Rounding* rounding = rounding_of(body);
  Value* whole = rounding == nullptr
                     ? body[0]
                     : body.builder.CreateUnaryIntrinsic(rounding->to_integer, body[0]);
  return body.builder.CreateIntrinsic(body.type(),
                                      body.name.starts_with("convert_u")
                                          ? llvm::Intrinsic::fptoui_sat
                                          : llvm::Intrinsic::fptosi_sat,
                                      whole);
}

/// Gives the bits. `from` is a number of any other type.
Value* round_to_half(Body& body, Value* from, const Rounding& rounding) {
  llvm::IRBuilder<>& builder = body.builder;
  const bool is_signed = body.parameters[0].is_signed;
  const char* kind = from->getType()->isFloatingPointTy() ? "f" : is_signed ? "s" : "u";
  if (from->getType()->getScalarSizeInBits() < 32) {
    from = builder.CreateIntCast(from, builder.getInt32Ty(), is_signed);
  }
  return insert_ptx(builder, builder.getInt16Ty(),
                    fmt::format("cvt.{}.f16.{}{} $0, $1;", rounding.in_ptx, kind,
                                from->getType()->getScalarSizeInBits()),
                    from);
}

Value* convert_to_halves(Body& body, const Rounding& rounding) {
  if (body[0]->getType() == body.type()) {
    return body[0];
  }
  return for_each_element(body.builder, body.type(), {body[0]}, [&](const Values& x, unsigned) {
    return body.builder.CreateBitCast(round_to_half(body, x[0], rounding),
                                      body.builder.getHalfTy());
  });
}

Value* store_halves(Body& body, const Rounding& rounding) {
  llvm::IRBuilder<>& builder = body.builder;
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(body[0]->getType());
  const unsigned count = vector != nullptr ? vector->getNumElements() : 1;
  const unsigned stride = count == 3 && body.name.starts_with("vstorea") ? 4 : count;
  Value* first = builder.CreateGEP(builder.getInt16Ty(), body[2],
                                   builder.CreateMul(body[1], builder.getInt64(stride)));
  for (unsigned i = 0; i < count; ++i) {
    Value* element = vector != nullptr ? builder.CreateExtractElement(body[0], i) : body[0];
    Value* place = builder.CreateConstGEP1_32(builder.getInt16Ty(), first, i);
    builder.CreateStore(round_to_half(body, element, rounding), place);
  }
  return first;
}

Value* define_conversion(Body& body) {
  const llvm::StringRef name = body.name;
  const Rounding* rounding = rounding_of(body);
  if (name.starts_with("convert_half")) {
    return convert_to_halves(body, rounding != nullptr ? *rounding : roundings[0]);
  }
  if (body.size() == 0 || !body[0]->getType()->isFPOrFPVectorTy()) {
    return nullptr;
  }
  // The driver saturates unasked. For wider integers, so does the plain instruction.
  if (name.starts_with("convert_") && (name.contains("_sat") || name.contains("char"))) {
    return saturate(body);
  }
  return name.starts_with("vstore") && rounding != nullptr ? store_halves(body, *rounding)
                                                           : nullptr;
}

}  // namespace

void define_conversions(llvm::Module& module) {
  define_functions(module, define_conversion);
}

}  // namespace clpc::compiler::nvidia

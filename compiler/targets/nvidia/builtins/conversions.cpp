// libclc's saturating conversions do not always give 0 for NaN, and its stores of `half` do not
// round tiny numbers away from zero. The hardware does both in an instruction or two.
#include "compiler/targets/nvidia/builtins/body.hpp"
#include "compiler/targets/nvidia/builtins/builtins.hpp"

namespace clpc::compiler::nvidia {
namespace {

using llvm::Value;

struct Rounding {
  const char* suffix;
  llvm::Intrinsic::ID to_integer;
  const char* in_ptx;
};

constexpr Rounding roundings[] = {
    {"_rte", llvm::Intrinsic::rint, "rn"},
    {"_rtz", llvm::Intrinsic::trunc, "rz"},
    {"_rtp", llvm::Intrinsic::ceil, "rp"},
    {"_rtn", llvm::Intrinsic::floor, "rm"},
};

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

Value* store_halves(Body& body, const Rounding& rounding) {
  llvm::IRBuilder<>& builder = body.builder;
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(body[0]->getType());
  const unsigned count = vector != nullptr ? vector->getNumElements() : 1;
  const unsigned stride = count == 3 && body.name.starts_with("vstorea") ? 4 : count;
  Value* first = builder.CreateGEP(builder.getInt16Ty(), body[2],
                                   builder.CreateMul(body[1], builder.getInt64(stride)));
  const std::string text = std::string{"cvt."} + rounding.in_ptx + ".f16.f" +
                           std::to_string(body[0]->getType()->getScalarSizeInBits()) + " $0, $1;";
  for (unsigned i = 0; i < count; ++i) {
    Value* element = vector != nullptr ? builder.CreateExtractElement(body[0], i) : body[0];
    builder.CreateStore(insert_ptx(builder, builder.getInt16Ty(), text, element),
                        builder.CreateConstGEP1_32(builder.getInt16Ty(), first, i));
  }
  return first;
}

Value* define_conversion(Body& body) {
  if (body.size() == 0 || !body[0]->getType()->isFPOrFPVectorTy()) {
    return nullptr;
  }
  const llvm::StringRef name = body.name;
  if (name.starts_with("convert_") && name.contains("_sat")) {
    return saturate(body);
  }
  const Rounding* rounding = rounding_of(body);
  return name.starts_with("vstore") && rounding != nullptr ? store_halves(body, *rounding)
                                                           : nullptr;
}

}  // namespace

void define_conversions(llvm::Module& module) {
  define_functions(module, define_conversion);
}

}  // namespace clpc::compiler::nvidia

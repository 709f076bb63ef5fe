// The built-ins that convert and move numbers.
#include "compiler/targets/spirv/builtins/call.hpp"

namespace clpc::compiler::spirv {
namespace {

/// By the values of FPRoundingMode.
constexpr const char* rounding_suffixes[] = {"_rte", "_rtz", "_rtp", "_rtn"};

std::optional<std::uint32_t> take_rounding(llvm::StringRef& name) {
  for (std::uint32_t mode = 0; mode < std::size(rounding_suffixes); ++mode) {
    if (name.consume_back(rounding_suffixes[mode])) {
      return mode;
    }
  }
  return std::nullopt;
}

}  // namespace

/// Those between integers have become plain arithmetic.
std::optional<Value> translate_conversion(Call& call) {
  llvm::StringRef name = call.name;
  if (!name.consume_front("convert_") || call.element_of(0) == nullptr) {
    return std::nullopt;
  }
  const std::optional<std::uint32_t> rounding = take_rounding(name);
  const ParameterType& from = call.parameters[0];
  const Value source = call[0];
  if (source.type == call.type) {
    return source;
  }
  const bool to_float = call.type->isFPOrFPVectorTy();
  const Op opcode = !to_float ? (name.starts_with("u") ? Op::OpConvertFToU : Op::OpConvertFToS)
                    : from.is_float  ? Op::OpFConvert
                    : from.is_signed ? Op::OpConvertSToF
                                     : Op::OpConvertUToF;
  const Value result = call.builder.emit(opcode, call.type, {source.id});
  if (name.ends_with("_sat")) {
    call.builder.module.decorate(result.id, spv::Decoration::SaturatedConversion);
  }
  if (rounding && (opcode != Op::OpFConvert || from.bits > call.type->getScalarSizeInBits())) {
    call.builder.module.decorate(result.id, spv::Decoration::FPRoundingMode, {*rounding});
  }
  return result;
}

/// `vstorea_half4_rte` is OpenCL.std's `vstorea_halfn_r`, with the mode as a last operand. A load's
/// last operand is its width.
std::optional<Value> translate_vector_access(Call& call) {
  llvm::StringRef name = call.name;
  const bool loads = name.starts_with("vload");
  if ((!loads && !name.starts_with("vstore")) || call.parameters.empty()) {
    return std::nullopt;
  }
  const std::optional<std::uint32_t> rounding = take_rounding(name);
  const unsigned width = width_of(loads ? call.type : call[0].type);
  Words operands = call.operands();
  if (rounding || (loads && width > 1)) {
    operands.push_back(rounding.value_or(width));
  }
  const std::string instruction = width > 1 ? name.rtrim("0123456789").str() + "n"
                                  : loads   ? "vload_half"
                                            : "vstore_half";
  return call.opencl(instruction + (rounding ? "_r" : ""), operands);
}

}  // namespace clpc::compiler::spirv

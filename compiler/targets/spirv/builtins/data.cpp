// The built-ins that convert and move numbers.
#include <spirv/unified1/OpenCL.std.h>

#include "compiler/targets/spirv/builtins/call.hpp"

namespace clpc::compiler::spirv {
namespace {

using llvm::APInt;
using llvm::Value;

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

/// Limits an integer to what the result's type holds.
Value* saturated(Call& call, bool to_signed) {
  const bool from_signed = call.first_is_signed;
  const unsigned from = call.first_type.bits;
  const unsigned to = call.type()->getScalarSizeInBits();
  Value* value = call[0];
  const auto limit = [&](llvm::CmpInst::Predicate beyond, const APInt& bound) {
    Value* constant = llvm::ConstantInt::get(value->getType(), bound);
    value = call.builder.CreateSelect(call.builder.CreateICmp(beyond, value, constant), constant,
                                      value);
  };
  if (from_signed && !to_signed) {
    limit(llvm::CmpInst::ICMP_SLT, APInt::getZero(from));
  } else if (from_signed && to < from) {
    limit(llvm::CmpInst::ICMP_SLT, APInt::getSignedMinValue(to).sext(from));
  }
  const unsigned magnitude_bits = to_signed ? to - 1 : to;
  if (magnitude_bits < (from_signed ? from - 1 : from)) {
    limit(from_signed ? llvm::CmpInst::ICMP_SGT : llvm::CmpInst::ICMP_UGT,
          APInt::getLowBitsSet(from, magnitude_bits));
  }
  return value;
}

struct VectorAccess {
  const char* name;
  OpenCLLIB::Entrypoints scalar;
  OpenCLLIB::Entrypoints vector;
  OpenCLLIB::Entrypoints rounded_scalar = scalar;
  OpenCLLIB::Entrypoints rounded_vector = vector;
};

constexpr VectorAccess vector_accesses[] = {
    {"vload", OpenCLLIB::Vloadn, OpenCLLIB::Vloadn},
    {"vload_half", OpenCLLIB::Vload_half, OpenCLLIB::Vload_halfn},
    {"vloada_half", OpenCLLIB::Vload_half, OpenCLLIB::Vloada_halfn},
    {"vstore", OpenCLLIB::Vstoren, OpenCLLIB::Vstoren},
    {"vstore_half", OpenCLLIB::Vstore_half, OpenCLLIB::Vstore_halfn, OpenCLLIB::Vstore_half_r,
     OpenCLLIB::Vstore_halfn_r},
    {"vstorea_half", OpenCLLIB::Vstore_half, OpenCLLIB::Vstorea_halfn, OpenCLLIB::Vstore_half_r,
     OpenCLLIB::Vstorea_halfn_r},
};

}  // namespace

/// The back end takes the source's sign from the result's, so it makes 255 of a char's -1.
Value* translate_conversion(Call& call) {
  llvm::StringRef name = call.name;
  if (!name.consume_front("convert_") || call.first_type.bits == 0) {
    return nullptr;
  }
  const std::optional<std::uint32_t> rounding = take_rounding(name);
  const bool saturates = name.consume_back("_sat");
  const bool to_signed = !name.starts_with("u");
  const NumberType from = call.first_type;
  const NumberType to = number_type(call.type());
  if (!from.is_float && !to.is_float) {
    return call.builder.CreateIntCast(saturates ? saturated(call, to_signed) : call[0], call.type(),
                                      call.first_is_signed);
  }
  if (from.is_float && to.is_float && from.bits <= to.bits) {
    return call.builder.CreateFPCast(call[0], call.type());
  }
  Placeholder conversion{Op::OpFConvert};
  if (!to.is_float) {
    conversion.opcode = to_signed ? Op::OpConvertFToS : Op::OpConvertFToU;
  } else if (!from.is_float) {
    conversion.opcode = call.first_is_signed ? Op::OpConvertSToF : Op::OpConvertUToF;
  }
  if (saturates) {
    conversion.decorations.push_back({word(spv::Decoration::SaturatedConversion)});
  }
  if (rounding) {
    conversion.decorations.push_back({word(spv::Decoration::FPRoundingMode), *rounding});
  }
  return call.emit(conversion, call.type(), {call[0]});
}

/// The back end takes `vloada_half3` for `vload_half3`, and passes arrays without decay.
Value* translate_vector_access(Call& call) {
  llvm::StringRef name = call.name;
  const std::optional<std::uint32_t> rounding = take_rounding(name);
  const auto* access =
      std::ranges::find(vector_accesses, name.rtrim("0123456789"), &VectorAccess::name);
  if (access == std::end(vector_accesses)) {
    return nullptr;
  }
  const bool loads = name.starts_with("vload");
  const NumberType data = number_type(loads ? call.type() : call[0]->getType());
  Placeholder placeholder{Op::OpExtInst, data.width == 1 ? access->scalar : access->vector};
  placeholder.pointee =
      name.contains("_half") ? NumberType{true, 16} : NumberType{data.is_float, data.bits};
  if (rounding) {
    placeholder.extended_opcode = data.width == 1 ? access->rounded_scalar : access->rounded_vector;
    placeholder.literals = {*rounding};
  }
  if (!loads) {
    return call.emit(placeholder, call.type(), {call[0], call[1], call[2]});
  }
  if (data.width > 1) {
    placeholder.literals = {data.width};
  }
  return call.emit(placeholder, call.type(), {call[0], call[1]});
}

/// The back end shrinks an array of events to one event, and passes arrays without decay.
Value* translate_group_copy(Call& call) {
  Value* scope = call.builder.getInt32(word(spv::Scope::Workgroup));
  if (call.name == "wait_group_events") {
    // Clang makes the pointer generic even in OpenCL C 1.2, whose devices may have none such.
    return call.emit({Op::OpGroupWaitEvents}, call.type(),
                     {scope, call[0], call[1]->stripPointerCasts()});
  }
  const bool strided = call.name == "async_work_group_strided_copy";
  if (!strided && call.name != "async_work_group_copy") {
    return nullptr;
  }
  NumberType element = call.first_type;
  element.width = element.width == 3 ? 4 : element.width;  // As the specification says.
  Value* stride = strided ? call[3] : llvm::ConstantInt::get(call[2]->getType(), 1);
  return call.emit({.opcode = Op::OpGroupAsyncCopy, .pointee = element}, call.type(),
                   {scope, call[0], call[1], call[2], stride, call[call.size() - 1]});
}

}  // namespace clpc::compiler::spirv

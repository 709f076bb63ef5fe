// Arithmetic and relations. Most are the instruction of the same name in the set OpenCL.std.
#include "compiler/targets/spirv/builtins/call.hpp"

namespace clpc::compiler::spirv {
namespace {

struct Relation {
  const char* name;
  Op opcode;
};

constexpr Relation relations[] = {
    {"isequal", Op::OpFOrdEqual},
    {"isnotequal", Op::OpFUnordNotEqual},
    {"isgreater", Op::OpFOrdGreaterThan},
    {"isgreaterequal", Op::OpFOrdGreaterThanEqual},
    {"isless", Op::OpFOrdLessThan},
    {"islessequal", Op::OpFOrdLessThanEqual},
    {"islessgreater", Op::OpFOrdNotEqual},
    {"isordered", Op::OpOrdered},
    {"isunordered", Op::OpUnordered},
    {"isfinite", Op::OpIsFinite},
    {"isinf", Op::OpIsInf},
    {"isnan", Op::OpIsNan},
    {"isnormal", Op::OpIsNormal},
    {"signbit", Op::OpSignBitSet},
};

/// The names to look for in OpenCL.std, best first.
std::vector<std::string> opencl_names(const Call& call) {
  const std::string& name = call.name;
  if (call.parameters.empty()) {
    // `printf`, or the C library's name for what `__builtin_tgammaf` and its kin do.
    const bool is_maths =
        call.size() != 0 && call.instruction.getArgOperand(0)->getType()->isFloatingPointTy() &&
        llvm::none_of(call.instruction.args(),
                      [](const llvm::Use& each) { return each->getType()->isPointerTy(); });
    if (is_maths) {
      return {name, name.ends_with('f') ? name.substr(0, name.size() - 1) : name};
    }
    return {name == "printf" ? name : ""};
  }
  if (!call.parameters[0].is_float) {
    return {(call.parameters[0].is_signed ? "s_" : "u_") + name, name};
  }
  return {name == "clamp"                  ? "fclamp"
          : name == "min" || name == "max" ? "f" + name + "_common"
                                           : name};
}

}  // namespace

std::optional<Value> translate_relation(Call& call) {
  const Relation* relation = find_row(relations, call.name);
  if (relation == nullptr) {
    return std::nullopt;
  }
  Builder& builder = call.builder;
  const Value holds = builder.emit(
      relation->opcode, shaped_like(call.type, builder.integer_type(1)), call.operands());
  return builder.from_bool(holds, call.type, call.type->isVectorTy() ? -1 : 1);
}

std::optional<Value> translate_maths(Call& call) {
  Builder& builder = call.builder;
  if (call.name == "dot" && call.type->isFloatingPointTy()) {
    return builder.emit(call.parameters[0].width > 1 ? Op::OpDot : Op::OpFMul, call.type,
                        call.operands());
  }
  for (const std::string& name : opencl_names(call)) {
    if (opencl_instruction(name)) {
      // As in `clamp(float4, float, float)`, one scalar may stand for a vector of them.
      Words operands;
      for (unsigned i = 0; i < call.size(); ++i) {
        const Value argument = builder.pointing_to(call[i], call.element_of(i));
        operands.push_back(builder.splat(argument, call.type).id);
      }
      return call.opencl(name, operands);
    }
  }
  return std::nullopt;
}

}  // namespace clpc::compiler::spirv

// LLVM's intrinsics that SPIR-V has an instruction for. lowering/ has replaced the others.
#include <llvm/IR/IntrinsicInst.h>

#include "bundle/contents.hpp"
#include "compiler/targets/spirv/builtins/call.hpp"

namespace clpc::compiler::spirv {
namespace {

namespace intrinsic = llvm::Intrinsic;

struct IntrinsicRule {
  intrinsic::ID id;
  /// In OpenCL.std.
  const char* name;
  /// Any further operand only says what is undefined.
  unsigned operands = 1;
};

constexpr IntrinsicRule intrinsic_rules[] = {
    {intrinsic::fmuladd, "mad", 3},
    {intrinsic::fma, "fma", 3},
    {intrinsic::fabs, "fabs"},
    {intrinsic::sqrt, "sqrt"},
    {intrinsic::copysign, "copysign", 2},
    {intrinsic::minnum, "fmin", 2},
    {intrinsic::maxnum, "fmax", 2},
    {intrinsic::floor, "floor"},
    {intrinsic::ceil, "ceil"},
    {intrinsic::trunc, "trunc"},
    {intrinsic::round, "round"},
    {intrinsic::rint, "rint"},
    {intrinsic::nearbyint, "rint"},
    {intrinsic::roundeven, "rint"},
    {intrinsic::sin, "sin"},
    {intrinsic::cos, "cos"},
    {intrinsic::tan, "tan"},
    {intrinsic::asin, "asin"},
    {intrinsic::acos, "acos"},
    {intrinsic::atan, "atan"},
    {intrinsic::atan2, "atan2", 2},
    {intrinsic::sinh, "sinh"},
    {intrinsic::cosh, "cosh"},
    {intrinsic::tanh, "tanh"},
    {intrinsic::exp, "exp"},
    {intrinsic::exp2, "exp2"},
    {intrinsic::exp10, "exp10"},
    {intrinsic::log, "log"},
    {intrinsic::log2, "log2"},
    {intrinsic::log10, "log10"},
    {intrinsic::pow, "pow", 2},
    {intrinsic::powi, "pown", 2},
    {intrinsic::ldexp, "ldexp", 2},
    {intrinsic::abs, "s_abs"},
    {intrinsic::ctlz, "clz"},
    {intrinsic::cttz, "ctz"},
    {intrinsic::ctpop, "popcount"},
    {intrinsic::smin, "s_min", 2},
    {intrinsic::smax, "s_max", 2},
    {intrinsic::umin, "u_min", 2},
    {intrinsic::umax, "u_max", 2},
    {intrinsic::sadd_sat, "s_add_sat", 2},
    {intrinsic::uadd_sat, "u_add_sat", 2},
    {intrinsic::ssub_sat, "s_sub_sat", 2},
    {intrinsic::usub_sat, "u_sub_sat", 2},
};

/// These say nothing that a result depends on.
constexpr intrinsic::ID hints[] = {intrinsic::assume, intrinsic::experimental_noalias_scope_decl,
                                   intrinsic::invariant_start, intrinsic::prefetch,
                                   intrinsic::var_annotation};

void write_copy(Call& call, const llvm::MemCpyInst& copy) {
  using Access = spv::MemoryAccessMask;
  if (call.constant(2) != 0) {
    const llvm::Align alignment =
        std::min(copy.getDestAlign().valueOrOne(), copy.getSourceAlign().valueOrOne());
    call.builder.perform(
        Op::OpCopyMemorySized,
        {call.operand(0), call.operand(1), call[2].id,
         word(copy.isVolatile() ? Access::Aligned | Access::Volatile : Access::Aligned),
         word(alignment.value())});
  }
}

}  // namespace

std::optional<Value> translate_intrinsic(Call& call) {
  const intrinsic::ID id = call.instruction.getIntrinsicID();
  if (const auto* rule = std::ranges::find(intrinsic_rules, id, &IntrinsicRule::id);
      rule != std::end(intrinsic_rules)) {
    Words operands;
    for (unsigned i = 0; i < rule->operands; ++i) {
      operands.push_back(call.builder.splat(call[i], call.type).id);
    }
    const Value result = call.opencl(rule->name, operands);
    if (id == intrinsic::fmuladd) {
      call.builder.module.name(result.id, bundle::contraction_name);
    }
    return result;
  }
  if (const auto* copy = llvm::dyn_cast<llvm::MemCpyInst>(&call.instruction)) {
    write_copy(call, *copy);
  } else if (call.instruction.isLifetimeStartOrEnd()) {
    // Without these, Intel's CPU runtime leaves part of a private array unset.
    call.builder.perform(id == intrinsic::lifetime_start ? Op::OpLifetimeStart : Op::OpLifetimeStop,
                         {call[0].id, 0});
  } else if (!llvm::is_contained(hints, id)) {
    return std::nullopt;
  }
  return Value{};
}

}  // namespace clpc::compiler::spirv

#include "compiler/targets/amd/sub_groups.hpp"

#include <fmt/core.h>
#include <llvm/IR/Constants.h>

#include "base/text.hpp"
#include "compiler/backend/builtin_names.hpp"

namespace clpc::compiler::amd {
namespace {

/// Those of cl_khr_subgroup_shuffle and cl_khr_subgroup_shuffle_relative.
constexpr const char* shuffles = R"(
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define OVERLOAD __attribute__((overloadable))
static uint lane(void) { return __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0)); }
#define SHUFFLES(T)                                                                             \
  T OVERLOAD sub_group_shuffle(T x, uint from) {                                                \
    union { T whole; int2 words; } value = {.words = 0};                                        \
    value.whole = x;                                                                            \
    value.words.x = __builtin_amdgcn_ds_bpermute(4 * from, value.words.x);                      \
    if (sizeof x > 4) value.words.y = __builtin_amdgcn_ds_bpermute(4 * from, value.words.y);    \
    return value.whole;                                                                         \
  }                                                                                             \
  T OVERLOAD sub_group_shuffle_xor(T x, uint mask) { return sub_group_shuffle(x, lane() ^ mask); } \
  T OVERLOAD sub_group_shuffle_up(T x, uint by) { return sub_group_shuffle(x, lane() - by); }   \
  T OVERLOAD sub_group_shuffle_down(T x, uint by) { return sub_group_shuffle(x, lane() + by); }
SHUFFLES(char) SHUFFLES(uchar) SHUFFLES(short) SHUFFLES(ushort) SHUFFLES(int) SHUFFLES(uint)
SHUFFLES(long) SHUFFLES(ulong) SHUFFLES(half) SHUFFLES(float) SHUFFLES(double)
)";

bool calls_any(const llvm::Module& module, const char* part_of_name) {
  return llvm::any_of(module, [&](const llvm::Function& function) {
    return function.isDeclaration() && base::contains(source_name(function), part_of_name);
  });
}

}  // namespace

void complete_sub_groups(gpu::Compilation& compilation, unsigned wave_size) {
  const bool has_sub_groups = calls_any(compilation.module(), "sub_group");
  for (const llvm::Function& kernel : compilation.module()) {
    if (const llvm::MDNode* asked = kernel.getMetadata("intel_reqd_sub_group_size")) {
      const std::uint64_t size =
          llvm::mdconst::extract<llvm::ConstantInt>(asked->getOperand(0))->getZExtValue();
      if (has_sub_groups && size != wave_size) {
        compilation.refuse(kernel, fmt::format("a sub-group size of {}", size));
      }
    }
  }
  if (calls_any(compilation.module(), "sub_group_shuffle")) {
    compilation.link_source(shuffles);
  }
}

}  // namespace clpc::compiler::amd

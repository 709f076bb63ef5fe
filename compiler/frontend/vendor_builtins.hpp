#pragma once

namespace clpc::compiler {

/// Intel's sub-group functions, which Clang's table of built-ins lacks. Its header that has them
/// takes longer to parse than most programs.
inline constexpr const char* vendor_builtins = R"(
#ifdef cl_intel_subgroups
#define __CLPC_BUILTIN __attribute__((overloadable, convergent))
#define __CLPC_SHUFFLES(T)                                    \
  T __CLPC_BUILTIN intel_sub_group_shuffle(T, uint);          \
  T __CLPC_BUILTIN intel_sub_group_shuffle_xor(T, uint);      \
  T __CLPC_BUILTIN intel_sub_group_shuffle_up(T, T, uint);    \
  T __CLPC_BUILTIN intel_sub_group_shuffle_down(T, T, uint);
#define __CLPC_WIDTHS(F, T) F(T) F(T##2) F(T##3) F(T##4) F(T##8) F(T##16)
#define __CLPC_BLOCKS(N)                                                               \
  uint##N __CLPC_BUILTIN intel_sub_group_block_read##N(const global uint*);            \
  uint##N __CLPC_BUILTIN intel_sub_group_block_read##N(read_only image2d_t, int2);     \
  void __CLPC_BUILTIN intel_sub_group_block_write##N(global uint*, uint##N);           \
  void __CLPC_BUILTIN intel_sub_group_block_write##N(write_only image2d_t, int2, uint##N);
__CLPC_WIDTHS(__CLPC_SHUFFLES, float)
__CLPC_WIDTHS(__CLPC_SHUFFLES, int)
__CLPC_WIDTHS(__CLPC_SHUFFLES, uint)
__CLPC_SHUFFLES(long)
__CLPC_SHUFFLES(ulong)
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
__CLPC_SHUFFLES(half)
#endif
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
__CLPC_SHUFFLES(double)
#endif
#pragma OPENCL EXTENSION all : disable
__CLPC_BLOCKS() __CLPC_BLOCKS(2) __CLPC_BLOCKS(4) __CLPC_BLOCKS(8)
#endif
)";

}  // namespace clpc::compiler

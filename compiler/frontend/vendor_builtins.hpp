#pragma once

namespace clpc::compiler {

/// Intel's sub-group functions and AMD's media functions, which Clang's table of built-ins lacks.
/// Its header that has them takes longer to parse than most programs.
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
#if defined(cl_amd_media_ops) || defined(cl_amd_media_ops2)
#define __CLPC_PURE __attribute__((overloadable, const))
#define __CLPC_THREE(T, F) T __CLPC_PURE amd_##F(T, T, T);
#define __CLPC_ORDER(T) __CLPC_THREE(T, min3) __CLPC_THREE(T, median3) __CLPC_THREE(T, max3)
#define __CLPC_MEDIA(N)                                                                      \
  __CLPC_THREE(uint##N, bitalign) __CLPC_THREE(uint##N, bytealign)                           \
  __CLPC_THREE(uint##N, lerp) __CLPC_THREE(uint##N, sad) __CLPC_THREE(uint##N, sadhi)        \
  __CLPC_THREE(uint##N, msad) __CLPC_THREE(uint##N, sadd) __CLPC_THREE(uint##N, sadw)        \
  __CLPC_THREE(uint##N, bfe) __CLPC_ORDER(float##N) __CLPC_ORDER(int##N) __CLPC_ORDER(uint##N) \
  int##N __CLPC_PURE amd_bfe(int##N, uint##N, uint##N);                                      \
  uint##N __CLPC_PURE amd_bfm(uint##N, uint##N);                                             \
  ulong##N __CLPC_PURE amd_qsad(ulong##N, uint##N, ulong##N);                                \
  ulong##N __CLPC_PURE amd_mqsad(ulong##N, uint##N, ulong##N);                               \
  float##N __CLPC_PURE amd_unpack0(uint##N); float##N __CLPC_PURE amd_unpack1(uint##N);      \
  float##N __CLPC_PURE amd_unpack2(uint##N); float##N __CLPC_PURE amd_unpack3(uint##N);
__CLPC_MEDIA() __CLPC_MEDIA(2) __CLPC_MEDIA(3) __CLPC_MEDIA(4) __CLPC_MEDIA(8) __CLPC_MEDIA(16)
uint __CLPC_PURE amd_pack(float4);
uint __CLPC_PURE amd_sad4(uint4, uint4, uint);
#endif
)";

/// Clang knows neither this extension's pragma nor its attribute.
inline constexpr const char* qualcomm_sub_group_size = R"(
#pragma OPENCL EXTENSION cl_qcom_reqd_sub_group_size : begin
#pragma OPENCL EXTENSION cl_qcom_reqd_sub_group_size : end
#define qcom_reqd_sub_group_size(size)
)";

}  // namespace clpc::compiler

#pragma once

namespace clpc::compiler {

/// The macros that Clang and its header get wrong in only some languages.
///
/// The header's `NAN` is no constant expression. This one has the same bits. OpenCL C keeps the
/// header's, since drivers compile the source image with it.
///
/// AMD's driver gives the largest variable's size from OpenCL C 2.0 on. It follows the card's
/// memory, so an image that uses the value asks the driver's compiler for it.
inline constexpr const char* corrected_macros = R"(
#ifdef __OPENCL_CPP_VERSION__
#undef NAN
#define NAN __builtin_bit_cast(float, 0x7fffffff)
#endif
#if defined(__AMDGCN__) && (defined(__OPENCL_CPP_VERSION__) || __OPENCL_C_VERSION__ >= 200)
#define CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE 536870912
#endif
)";

}  // namespace clpc::compiler

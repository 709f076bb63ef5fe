// OpenCL's built-in functions, as NVIDIA's driver needs them. Its conventions are not documented:
// they are those of the PTX that it gives as CL_PROGRAM_BINARIES. libclc has the other functions.
#pragma once

#include <map>

#include "compiler/backend/gpu/compilation.hpp"

namespace clpc::compiler::nvidia {

/// With the barriers and the tests for address spaces.
void define_work_items(llvm::Module& module);

void define_fences(llvm::Module& module);

void define_work_groups(llvm::Module& module);

void define_sub_groups(gpu::Compilation& compilation);

void define_atomics(llvm::Module& module);

/// `mad24` and `mix`.
void define_formulas(llvm::Module& module);

void define_conversions(llvm::Module& module);

/// Makes Clang's `__builtin_` maths calls of OpenCL's functions.
void translate_clang_maths(gpu::Compilation& compilation);

/// In terms of the functions on other types.
void define_halves(llvm::Module& module);

void define_maths(gpu::Compilation& compilation, bool has_libdevice);

/// Puts what OpenCL prescribes for zeros and infinities around the functions that break it.
void mend_special_values(llvm::Module& module);

/// `tgamma`, in terms of other maths functions.
void define_gamma(gpu::Compilation& compilation);

void translate_printf(gpu::Compilation& compilation);

/// For each parameter that is an image or a sampler, its name in PTX and its type there.
using ImageParameters = std::map<std::string, std::string>;

/// Makes each use of an image or a sampler an instruction that names it.
ImageParameters translate_images(gpu::Compilation& compilation);

/// LLVM has declared those parameters as pointers. This gives them their types.
std::string declare_images(std::string ptx, const ImageParameters& parameters);

}  // namespace clpc::compiler::nvidia

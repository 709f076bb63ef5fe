// OpenCL's built-in functions, as NVIDIA's driver needs them. Its conventions are not documented:
// they are those of the PTX that it gives as CL_PROGRAM_BINARIES. libclc has the other functions.
#pragma once

#include <map>

#include "compiler/backend/gpu/compilation.hpp"

namespace clpc::compiler::nvidia {

/// With the barriers, the fences and the tests for address spaces.
void define_work_items(llvm::Module& module);

void define_atomics(llvm::Module& module);

void define_conversions(llvm::Module& module);

void define_maths(gpu::Compilation& compilation, bool has_libdevice);

void translate_printf(gpu::Compilation& compilation);

/// For each parameter that is an image or a sampler, its name in PTX and its type there.
using ImageParameters = std::map<std::string, std::string>;

/// Makes each use of an image or a sampler an instruction that names it.
ImageParameters translate_images(gpu::Compilation& compilation);

/// LLVM has declared those parameters as pointers. This gives them their types.
std::string declare_images(std::string ptx, const ImageParameters& parameters);

}  // namespace clpc::compiler::nvidia

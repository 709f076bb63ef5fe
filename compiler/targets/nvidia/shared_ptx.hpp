// From sm_75 to sm_90, LLVM has no more to offer an OpenCL program on a later GPU, and ptxas does
// the tuning. So those share their PTX but for its heading, and a bundle with several runs LLVM
// once.
#pragma once

#include "compiler/backend/gpu/compilation.hpp"
#include "compiler/targets/nvidia/toolkit.hpp"

namespace clpc::compiler::nvidia {

inline constexpr unsigned shared_capability = 75;

/// What LLVM compiles for. It is `wanted` itself if the program reaches for the GPU's instructions.
Architecture architecture_of_code(const llvm::Module& module, const Architecture& wanted);

/// A line of PTX that names what the front end made, whichever architecture that was for.
std::string origin_line(const llvm::Module& module, const Architecture& code);

/// The PTX of an image that has this line; empty if there is none.
std::string earlier_ptx(const bundle::Variant& variant, const std::string& origin);

/// With `.target` and `.version` set.
std::string with_heading(std::string ptx, const Architecture& architecture, unsigned version);

}  // namespace clpc::compiler::nvidia

// From sm_75 to sm_90, LLVM has no more to offer an OpenCL program on a later GPU, and ptxas does
// the tuning. So those share their PTX but for its heading, and a bundle with several runs LLVM
// once.
#pragma once

#include "compiler/backend/gpu/compilation.hpp"
#include "compiler/targets/nvidia/toolkit.hpp"

namespace clpc::compiler::nvidia {

/// The first line of such PTX.
inline constexpr std::string_view shared_mark = "// For sm_75 to sm_90\n";

/// What shared PTX is compiled for.
Architecture shared_architecture();

/// Not if the program reaches for the GPU's own instructions.
bool can_share_ptx(const llvm::Module& module, const Architecture& architecture);

/// The shared PTX that an earlier target with the same program has left; empty if there is none for
/// the architecture.
std::string earlier_targets_ptx(const Job& job, const Architecture& architecture);

/// With `.target` and `.version` set.
std::string with_heading(std::string ptx, const Architecture& architecture, unsigned version);

}  // namespace clpc::compiler::nvidia

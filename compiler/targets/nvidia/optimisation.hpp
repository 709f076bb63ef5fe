// LLVM's optimiser, steered towards code that runs as fast as that of NVIDIA's own compiler.
// bench/replay/gpu_kernels.py and bench/application show the effect.
#pragma once

#include "compiler/backend/gpu/compilation.hpp"

namespace clpc::compiler::nvidia {

void optimise(gpu::Compilation& compilation);

}  // namespace clpc::compiler::nvidia

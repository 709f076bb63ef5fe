// A sub-group is a wave. ROCm's libraries have its basic functions.
#pragma once

#include "compiler/backend/gpu/compilation.hpp"

namespace clpc::compiler::amd {

/// Adds the shuffles, and refuses a kernel that relies on sub-groups of another size.
void complete_sub_groups(gpu::Compilation& compilation, unsigned wave_size);

}  // namespace clpc::compiler::amd

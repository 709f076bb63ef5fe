#pragma once

#include "compiler/instrumenting/guards.hpp"

namespace clpc::compiler::instrumenting {

/// Has each access of local or global memory leave a trace, from which races and reads of unwritten
/// bytes are found. The accesses are guarded already. `are_aligned` if that is among their guards.
void track_accesses(Kernel& kernel, const Origins& origins, std::vector<LocatedAccess> accesses,
                    bool are_aligned);

}  // namespace clpc::compiler::instrumenting

#pragma once

namespace llvm {
class Module;
}

namespace clpc::compiler::spirv {

/// Says with a branch to `unreachable` that signed loop counters and bounds do not overflow, for
/// versions that have no decoration for it. Without that knowledge Intel's CPU runtime rounds the
/// iterations of `for (int i = 0; i <= n; ++i)` up to its vector width.
void guard_loop_counters(llvm::Module& module);

}  // namespace clpc::compiler::spirv

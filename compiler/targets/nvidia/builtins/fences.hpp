// Fences reach as far as the driver's do. One that leaves the work-group is several times as slow.
#pragma once

#include "compiler/targets/nvidia/builtins/body.hpp"

namespace clpc::compiler::nvidia {

/// Clang's values of `memory_scope`.
constexpr unsigned work_group_scope = 1;
constexpr unsigned device_scope = 2;
constexpr unsigned all_devices_scope = 3;
constexpr unsigned sub_group_scope = 4;

/// Values of `cl_mem_fence_flags`.
constexpr unsigned local_fence = 1;
constexpr unsigned global_fence = 2;
constexpr unsigned image_fence = 4;

/// Orders all memory, for the work-items in `scope`.
void insert_fence(Body& body, llvm::Value* scope);

}  // namespace clpc::compiler::nvidia

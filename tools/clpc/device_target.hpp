// `-t device:FILE`. It is not among the compiler's own targets, since those read no JSON.
#pragma once

#include "compiler/targets/table.hpp"

namespace clpc::tools {

compiler::TargetKind device_target_kind();

/// The `-t` value for the latest SPIR-V that the device takes; empty if it takes none.
std::string spirv_target_for(const devices::Description& device);

}  // namespace clpc::tools

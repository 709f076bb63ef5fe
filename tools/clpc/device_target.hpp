// `-t device:FILE`. It is not among the compiler's own targets, since those read no JSON.
#pragma once

#include "compiler/targets/table.hpp"

namespace clpc::tools {

compiler::TargetKind device_target_kind();

}  // namespace clpc::tools

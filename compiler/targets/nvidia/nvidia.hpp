#pragma once

#include "targets/target.hpp"

namespace clpc::compiler {

/// The argument is a compute capability, such as "sm_90".
TargetFactory make_nvidia;

}  // namespace clpc::compiler

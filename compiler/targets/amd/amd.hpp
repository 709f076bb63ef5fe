#pragma once

#include "targets/target.hpp"

namespace clpc::compiler {

/// The argument is a target ID, such as "gfx1030" or "gfx906:xnack-".
TargetFactory make_amd;

}  // namespace clpc::compiler

#pragma once

#include "targets/target.hpp"

namespace clpc::compiler {

/// The argument is a device, a family or an IP version, as `ocloc` names them.
TargetFactory make_intel;

}  // namespace clpc::compiler

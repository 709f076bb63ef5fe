#pragma once

#include "targets/target.hpp"

namespace clpc::compiler {

/// The argument is a device selector, or empty for every device.
TargetFactory make_native;

}  // namespace clpc::compiler

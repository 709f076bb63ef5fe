#pragma once

#include "compiler/backend/target.hpp"

namespace clpc::compiler {

/// The argument is a version, or empty for 1.4 and 1.0: only 1.4 can say that integers do not wrap,
/// which loop optimisers depend on, and some drivers take only 1.0.
TargetFactory make_spirv64;
TargetFactory make_spirv32;

}  // namespace clpc::compiler

// `gemm::Program<double>`: choosing among a program's launchers by type.
#pragma once

#include "compiler/emit/launcher_sets.hpp"

namespace clpc::compiler {

/// A class template `Program` whose instances derive from the sets' own. Empty unless the sets
/// differ only in OpenCL's scalar and vector types.
std::string program_by_type(const std::vector<LauncherSet>& sets);

}  // namespace clpc::compiler

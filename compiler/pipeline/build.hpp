// From source files to a bundle.
#pragma once

#include <optional>
#include <set>

#include "compiler/options/built_program.hpp"
#include "compiler/pipeline/sources.hpp"

namespace clpc::compiler {

/// Links the inputs, which have the same options, and reads them through the first one's snapshot.
/// Diagnostics go to `log`. Throws on errors.
BuiltProgram build_program(std::string name, std::vector<Input> inputs, const Plan& plan,
                           std::ostream& log);

/// Changes with any tool, library or setting of this machine that the plan's targets build with.
std::string tools_identity(const Plan& plan);

}  // namespace clpc::compiler

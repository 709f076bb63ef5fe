// From the command line to what the compiler is to build.
#pragma once

#include "compiler/pipeline/plan.hpp"
#include "tools/command_line/outputs.hpp"

namespace clpc::tools {

/// Throws if this machine cannot build one of the targets.
Plan make_plan(const Arguments& arguments, const OutputKind& kind, std::ostream& log);

}  // namespace clpc::tools

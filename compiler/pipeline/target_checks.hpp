#pragma once

#include "pipeline/plan.hpp"

namespace clpc::compiler {

/// The place for checks of the program against the plan's targets.
void check_for_targets(const Input& input, const Plan& plan, std::ostream& log);

}  // namespace clpc::compiler

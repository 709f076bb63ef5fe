#pragma once

#include "compiler/checks/syntax/survey.hpp"
#include "compiler/pipeline/analysis.hpp"

namespace clpc::compiler {

/// Reports the errors of `clpc check` that compiling for the targets does not, and throws on them.
/// One that a driver may forgive, or that rests on another device's limits, is only a warning here.
/// `survey` is that for the first target.
void check_for_targets(const Input& input, const Plan& plan, const Analysis& analysis,
                       checks::Survey survey, std::ostream& log);

}  // namespace clpc::compiler

// A driver's log quotes lines of the source, and its answer for the options quotes the definitions.
// A bundle is shipped without either, so it holds only their digests. The application has both when
// it builds, and then they are put back.
#pragma once

#include "recording/answers.hpp"
#include "recording/recipe.hpp"

namespace clpc::recording {

/// `step` has stand-ins for all paths.
StepAnswers without_quotations(StepAnswers step, const std::vector<Unit>& units);

/// Also puts this process's paths in the place of the first unit's stand-ins.
StepAnswers with_quotations(StepAnswers step, const std::vector<Unit>& units);

}  // namespace clpc::recording

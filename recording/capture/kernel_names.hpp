#pragma once

#include "recording/recipe.hpp"

namespace clpc::recording {

/// A guess, for where no compiler has seen the program: it reads every branch, and expands no
/// macro.
std::vector<std::string> guess_kernel_names(const std::vector<Unit>& units);

}  // namespace clpc::recording

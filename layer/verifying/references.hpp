// The two programs that a served one is compared by.
#pragma once

#include "layer/verifying/trial.hpp"

namespace clpc::layer::verifying {

/// Builds the source, and loads the machine code once more. Throws if they cannot be compared.
ProgramPair build_pair(const Served& served, cl_context context);

/// Throws if it may print, which the application would see twice.
void require_silence(const std::string& source);

}  // namespace clpc::layer::verifying

// What the driver built goes into the recording, or into this machine's cache.
#pragma once

#include "layer/hooks/objects.hpp"

namespace clpc::layer {

/// The driver has returned this status for the program's builds. Those that it is still working on
/// wait for a later call.
void take_outcomes(cl_program program, cl_int status = CL_SUCCESS);

/// For a link that failed, and so may have no program.
void take_failure(const std::vector<DriverBuild>& builds, cl_int status);

}  // namespace clpc::layer

// `clpc sanitize`. The driver builds the application's programs as ever, and answers its queries.
// Only a launch is taken over: an instrumented copy of the kernel runs in its place.
#pragma once

#include "layer/hooks/setup.hpp"

namespace clpc::layer {

void hook_sanitizing(cl_icd_dispatch& table);

}  // namespace clpc::layer

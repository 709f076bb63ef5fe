// Runs a sample of the launches from machine code again, from that code and from the source, on
// copies of their arguments. This sits above the rest of the layer.
#pragma once

#include "layer/hooks/setup.hpp"

namespace clpc::layer {

void hook_verifying(cl_icd_dispatch& table);

}  // namespace clpc::layer

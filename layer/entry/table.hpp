#pragma once

#include "layer/hooks/setup.hpp"

namespace clpc::layer {

/// The layer's table, for the one that is in `next`.
const cl_icd_dispatch& start();

}  // namespace clpc::layer

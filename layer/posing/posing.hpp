// The application sees one platform with the device of a description, and any installed driver does
// the work. This sits below the rest of the layer, which takes the device for a real one.
#pragma once

#include "layer/hooks/setup.hpp"

namespace clpc::layer {

/// Puts its own functions in the place of some of the table's.
void pose(cl_icd_dispatch& table);

}  // namespace clpc::layer

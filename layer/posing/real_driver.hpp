#pragma once

#include "layer/hooks/setup.hpp"

namespace clpc::layer::posing {

/// The table as it was before posing changed it.
inline cl_icd_dispatch real{};

/// The device that does the work: the first CPU, or else the first of any kind. Null if there is
/// none.
cl_device_id real_device();

void pose_for_programs(cl_icd_dispatch& table);

}  // namespace clpc::layer::posing

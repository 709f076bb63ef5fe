#pragma once

#include <vector>

#include "runtime/opencl/live_device.hpp"

namespace clpc::detail {

/// In the ICD loader's order. Empty if there is no driver; throws if there is no OpenCL library.
std::vector<cl_platform_id> find_platforms();

std::vector<cl_device_id> find_devices(cl_platform_id platform);

}  // namespace clpc::detail

#pragma once

#include <vector>

#include "opencl/device_facts.hpp"
#include "opencl/selector.hpp"

namespace clpc::detail {

/// In the ICD loader's order. Empty if there is no driver; throws if there is no OpenCL library.
std::vector<cl_platform_id> find_platforms();

std::vector<cl_device_id> find_devices(cl_platform_id platform);

/// All but the indexes.
DeviceSummary summarise(const DeviceFacts& facts);

}  // namespace clpc::detail

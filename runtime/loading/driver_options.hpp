#pragma once

#include <string>

#include "clpc/options.hpp"
#include "format/contents.hpp"
#include "opencl/device_facts.hpp"

namespace clpc::detail {

/// What `clBuildProgram` gets for the image on this device.
std::string driver_options(const format::Image& image, const Options& options,
                           const DeviceFacts& device);

}  // namespace clpc::detail

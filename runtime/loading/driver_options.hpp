#pragma once

#include <string>

#include "bundle/contents.hpp"
#include "clpc/options.hpp"
#include "runtime/opencl/live_device.hpp"

namespace clpc::detail {

/// What `clBuildProgram` gets for the image on this device.
std::string driver_options(const bundle::Image& image, const Options& options,
                           const LiveDevice& device);

}  // namespace clpc::detail

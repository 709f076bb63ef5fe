// Whether an image suits a device.
#pragma once

#include <string>
#include <vector>

#include "format/contents.hpp"
#include "opencl/device_facts.hpp"

namespace clpc::detail {

/// Why the device cannot take the image; empty if it can.
std::string objection_to(const format::Image& image, const DeviceFacts& device);

/// The conditions that hold only for this device under this very driver. Drivers are known to
/// accept another version's binary and then compute wrong results, so each must match exactly.
std::vector<format::Setting> driver_identity(const DeviceFacts& device);

}  // namespace clpc::detail

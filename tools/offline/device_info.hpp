// The file in which Khronos' conformance suite describes a device to an offline compiler.
#pragma once

#include <string>

#include "devices/description.hpp"

namespace clpc::tools {

/// The file names no features of OpenCL C 3.0. They are taken to be those of the vendor's profile,
/// or else of the default one, as far as the extensions allow.
devices::Description read_device_info(const std::string& path);

}  // namespace clpc::tools

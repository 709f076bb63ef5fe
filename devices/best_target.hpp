// What to give `-t` in order to build for a device on a machine that lacks it.
#pragma once

#include <string>

#include "devices/description.hpp"

namespace clpc::devices {

/// For machine code. Empty unless it is a GPU under NVIDIA's, AMD's or Intel's own driver.
std::string gpu_target_for(const Description& device);

/// The latest SPIR-V that it takes. Empty if there is none.
std::string spirv_target_for(const Description& device);

/// The first of those that it has, or else the source.
std::string best_target_for(const Description& device);

}  // namespace clpc::devices

#pragma once

#include "layer/sanitizing/kernels.hpp"
#include "sanitizer/device_memory.hpp"

namespace clpc::layer::sanitizing {

/// Puts what a launch has left in its records into words, and reports that. True if it also wrote
/// through a pointer that could not be followed.
bool report_observations(const Kernel& kernel, const sanitizer::Plan& plan,
                         const std::vector<sanitizer::Extent>& extents,
                         const std::vector<sanitizer::Record>& records);

}  // namespace clpc::layer::sanitizing

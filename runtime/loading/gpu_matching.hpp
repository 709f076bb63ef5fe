// Whether a GPU runs machine code that was made without it. Each test gives the reason why not, or
// nothing.
#pragma once

#include <string>

#include "opencl/device_facts.hpp"

namespace clpc::detail {

/// `capability` is as in "sm_86": 86.
std::string test_nvidia_cubin(const std::string& capability, const DeviceFacts& device);
std::string test_nvidia_ptx(const std::string& capability, const DeviceFacts& device);

/// `target` is a target ID: "gfx1030", or "gfx906:xnack-".
std::string test_amd_target(const std::string& target, const DeviceFacts& device);

/// `ip_version` is as `ocloc ids` gives it: "12.55.8".
std::string test_intel_device(const std::string& ip_version, const DeviceFacts& device);

/// The `-t` value that builds for this NVIDIA or AMD GPU on a machine without it; empty for any
/// other device.
std::string offline_target(const DeviceFacts& device);

}  // namespace clpc::detail

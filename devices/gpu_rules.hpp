// Whether a GPU runs machine code that was made without it. Each test gives the reason why not, or
// nothing.
#pragma once

#include <string>

#include "devices/description.hpp"

namespace clpc::devices {

/// How the platforms' names start. Other drivers run the same GPUs, as Mesa's and PoCL do, but each
/// has its own kind of binary.
inline constexpr const char* nvidia_platform = "NVIDIA CUDA";
inline constexpr const char* amd_platform = "AMD Accelerated Parallel Processing";
inline constexpr const char* intel_platform = "Intel(R) OpenCL";

bool is_gpu_of(const Description& device, const char* platform);

/// Whether the device has the extension and its compiler says so. NVIDIA's does not for all.
bool has_macro_for(const std::string& extension, const Description& device);

/// `capability` is as in "sm_86": 86.
std::string test_nvidia_cubin(const std::string& capability, const Description& device);
std::string test_nvidia_ptx(const std::string& capability, const Description& device);

/// `target` is a target ID: "gfx1030", or "gfx906:xnack-".
std::string test_amd_target(const std::string& target, const Description& device);

/// `ip_version` is as `ocloc ids` gives it: "12.55.8".
std::string test_intel_device(const std::string& ip_version, const Description& device);

}  // namespace clpc::devices

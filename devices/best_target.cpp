#include "devices/best_target.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "devices/gpu_rules.hpp"

namespace clpc::devices {

std::string gpu_target_for(const Description& device) {
  const std::uint64_t version = device.architecture;
  if (!device.known_target.empty()) {
    return device.known_target;
  }
  if (is_gpu_of(device, nvidia_platform)) {
    return "nvidia:sm_" + std::to_string(version);
  }
  // Up to 2022, Intel's driver gave only the generation, in the bits below these.
  if (is_gpu_of(device, intel_platform) && version >> 22 != 0) {
    return "intel:" + std::to_string(version >> 22) + "." + std::to_string(version >> 14 & 0xff) +
           "." + std::to_string(version & 0x3f);
  }
  return is_gpu_of(device, amd_platform) && base::starts_with(device.name, "gfx")
             ? "amd:" + base::split(device.name)[0]
             : "";
}

std::string spirv_target_for(const Description& device) {
  const Names& versions = device.spirv_versions;
  for (const char* version : {"1.4", "1.3", "1.2", "1.1", "1.0"}) {
    if (std::count(versions.begin(), versions.end(), version) != 0) {
      return std::string{device.address_bits == 32 ? "spirv32:" : "spirv:"} + version;
    }
  }
  return {};
}

std::string best_target_for(const Description& device) {
  for (const std::string& target : {gpu_target_for(device), spirv_target_for(device)}) {
    if (!target.empty()) {
      return target;
    }
  }
  return "source";
}

}  // namespace clpc::devices

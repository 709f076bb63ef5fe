#include "loading/gpu_matching.hpp"

#include <algorithm>
#include <cstdlib>

#include "objects/message.hpp"
#include "system/text.hpp"

namespace clpc::detail {
namespace {

// From cl_nv_device_attribute_query and cl_intel_device_attribute_query.
constexpr cl_uint nvidia_major = 0x4000;
constexpr cl_uint nvidia_minor = 0x4001;
constexpr cl_uint intel_ip_version = 0x4250;

constexpr const char* nvidia_platform = "NVIDIA CUDA";
constexpr const char* amd_platform = "AMD Accelerated Parallel Processing";

/// Other drivers run the same GPUs, as Mesa's and PoCL do, but each has its own kind of binary.
bool is_gpu_of(const DeviceFacts& device, const char* platform) {
  return (device.number(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0 &&
         starts_with(device.text(CL_PLATFORM_NAME), platform);
}

std::uint64_t leading_number(const std::string& text) {
  return std::strtoull(text.c_str(), nullptr, 10);
}

std::uint64_t capability_of(const DeviceFacts& device) {
  return device.number(nvidia_major) * 10 + device.number(nvidia_minor);
}

std::string test_nvidia(const std::string& capability, const DeviceFacts& device, bool same_major) {
  if (!is_gpu_of(device, nvidia_platform)) {
    return "it is for NVIDIA's driver";
  }
  const std::uint64_t built = leading_number(capability);
  const std::uint64_t actual = capability_of(device);
  if (built <= actual && (!same_major || built / 10 == actual / 10)) {
    return {};
  }
  return message({"it is for sm_", capability, ", and the device is sm_", actual});
}

}  // namespace

std::string test_nvidia_cubin(const std::string& capability, const DeviceFacts& device) {
  return test_nvidia(capability, device, true);
}

std::string test_nvidia_ptx(const std::string& capability, const DeviceFacts& device) {
  return test_nvidia(capability, device, false);
}

/// ROCm's rule, in its Isa::isCompatible: the processors are equal, and so is each feature that the
/// code object sets. The device's name is its target ID.
std::string test_amd_target(const std::string& target, const DeviceFacts& device) {
  if (!is_gpu_of(device, amd_platform)) {
    return "it is for AMD's driver";
  }
  const std::string name = device.text(CL_DEVICE_NAME);
  const std::string actual = join(split(name, ":"), " ");
  const std::vector<std::string> parts = split(target, ":");
  const bool fits = std::all_of(parts.begin(), parts.end(),
                                [&](const std::string& part) { return has_word(actual, part); });
  return fits ? "" : message({"it is for ", target, ", and the device is ", name});
}

/// Intel's driver, in its validateTargetDevice, compares the notes in a binary with a product
/// family, a stepping and a table of compatible versions that no query shows. So it has the last
/// word, and this passes over only what it would surely refuse. Releases lay out the IP version
/// differently, but all have the architecture in the top ten bits.
std::string test_intel_device(const std::string& ip_version, const DeviceFacts& device) {
  if (!is_gpu_of(device, "Intel(R) OpenCL")) {
    return "it is for the driver of Intel's GPUs";
  }
  const std::uint64_t actual = device.number(intel_ip_version) >> 22;
  if (actual == 0 || actual == leading_number(ip_version)) {
    return {};
  }
  return message(
      {"it is for the IP version ", ip_version, ", and the device's starts with ", actual});
}

std::string offline_target(const DeviceFacts& device) {
  if (is_gpu_of(device, nvidia_platform)) {
    return message({"nvidia:sm_", capability_of(device)});
  }
  const std::string name = device.text(CL_DEVICE_NAME);
  return is_gpu_of(device, amd_platform) && starts_with(name, "gfx") ? message({"amd:", name}) : "";
}

}  // namespace clpc::detail

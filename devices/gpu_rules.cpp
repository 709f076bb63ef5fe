#include "devices/gpu_rules.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/text.hpp"

namespace clpc::devices {
namespace {

std::uint64_t leading_number(const std::string& text) {
  return std::strtoull(text.c_str(), nullptr, 10);
}

std::string test_nvidia(const std::string& capability, const Description& device, bool same_major) {
  if (!is_gpu_of(device, nvidia_platform)) {
    return "it is for NVIDIA's driver";
  }
  const std::uint64_t built = leading_number(capability);
  const std::uint64_t actual = device.architecture;
  const bool is_in_family = built <= actual && built / 10 == actual / 10;
  if (base::ends_with(capability, "a")                 ? built == actual
      : same_major || base::ends_with(capability, "f") ? is_in_family
                                                       : built <= actual) {
    return {};
  }
  return "it is for sm_" + capability + ", and the device is sm_" + std::to_string(actual);
}

}  // namespace

bool is_gpu_of(const Description& device, const char* platform) {
  return device.is_gpu() && base::starts_with(device.platform_name, platform);
}

bool has_macro_for(const std::string& extension, const Description& device) {
  // Measured with driver 580.
  constexpr const char* only_listed =
      "cl_khr_device_uuid cl_khr_external_memory cl_khr_external_memory_opaque_fd "
      "cl_khr_external_semaphore "
      "cl_khr_external_semaphore_opaque_fd cl_khr_gl_event cl_khr_pci_bus_info cl_khr_semaphore "
      "cl_nv_compiler_options cl_nv_copy_opts cl_nv_create_buffer cl_nv_device_attribute_query "
      "cl_nv_kernel_attribute";
  return device.supports(extension) &&
         !(is_gpu_of(device, nvidia_platform) && base::has_word(only_listed, extension));
}

std::string test_nvidia_cubin(const std::string& capability, const Description& device) {
  return test_nvidia(capability, device, true);
}

std::string test_nvidia_ptx(const std::string& capability, const Description& device) {
  return test_nvidia(capability, device, false);
}

/// ROCm's rule, in its Isa::isCompatible: the processors are equal, and so is each feature that the
/// code object sets. The device's name is its target ID.
std::string test_amd_target(const std::string& target, const Description& device) {
  if (!is_gpu_of(device, amd_platform)) {
    return "it is for AMD's driver";
  }
  const std::string& name = device.name;
  const std::string actual = base::join(base::split(name, ":"), " ");
  const std::vector<std::string> parts = base::split(target, ":");
  const bool fits = std::all_of(parts.begin(), parts.end(), [&](const std::string& part) {
    return base::has_word(actual, part);
  });
  return fits ? "" : "it is for " + target + ", and the device is " + name;
}

/// Intel's driver, in its validateTargetDevice, compares the notes in a binary with a product
/// family, a stepping and a table of compatible versions that no query shows. So it has the last
/// word, and this passes over only what it would surely refuse. Releases lay out the IP version
/// differently, but all have the architecture in the top ten bits.
std::string test_intel_device(const std::string& ip_version, const Description& device) {
  if (!is_gpu_of(device, intel_platform)) {
    return "it is for the driver of Intel's GPUs";
  }
  const std::uint64_t actual = device.architecture >> 22;
  if (actual == 0 || actual == leading_number(ip_version)) {
    return {};
  }
  return "it is for the IP version " + ip_version + ", and the device's starts with " +
         std::to_string(actual);
}

}  // namespace clpc::devices

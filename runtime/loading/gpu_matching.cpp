#include "loading/gpu_matching.hpp"

namespace clpc::detail {

std::string test_nvidia_cubin(const std::string& /*capability*/, const DeviceFacts& /*device*/) {
  return "it needs a newer clpc runtime";
}

std::string test_nvidia_ptx(const std::string& capability, const DeviceFacts& device) {
  return test_nvidia_cubin(capability, device);
}

std::string test_amd_target(const std::string& target, const DeviceFacts& device) {
  return test_nvidia_cubin(target, device);
}

std::string test_intel_device(const std::string& family, const DeviceFacts& device) {
  return test_nvidia_cubin(family, device);
}

}  // namespace clpc::detail

#include "opencl/platforms.hpp"

#include "system/text.hpp"

namespace clpc::detail {
namespace {

constexpr std::pair<cl_device_type, const char*> device_types[] = {
    {CL_DEVICE_TYPE_CPU, "cpu"},
    {CL_DEVICE_TYPE_GPU, "gpu"},
    {CL_DEVICE_TYPE_ACCELERATOR, "accelerator"},
    {CL_DEVICE_TYPE_CUSTOM, "custom"},
};

/// Drivers report "none" as an error, and a broken one should not hide the others.
template <class Id, class Lister, class... Keys>
std::vector<Id> list(Lister lister, Keys... keys) {
  // Several drivers set themselves up in these calls, with no lock of their own.
  static std::mutex& starting = *new std::mutex;
  const std::lock_guard lock{starting};
  cl_uint count = 0;
  if (lister(keys..., 0, nullptr, &count) != CL_SUCCESS || count == 0) {
    return {};
  }
  std::vector<Id> ids(count);
  return lister(keys..., count, ids.data(), nullptr) == CL_SUCCESS ? ids : std::vector<Id>{};
}

}  // namespace

std::vector<cl_platform_id> find_platforms() {
  return list<cl_platform_id>(api().clGetPlatformIDs);
}

std::vector<cl_device_id> find_devices(cl_platform_id platform) {
  return list<cl_device_id>(api().clGetDeviceIDs, platform, cl_device_type{CL_DEVICE_TYPE_ALL});
}

DeviceSummary summarise(const DeviceFacts& facts) {
  std::vector<std::string> types;
  for (const auto& [bit, name] : device_types) {
    if ((facts.number(CL_DEVICE_TYPE) & bit) != 0) {
      types.emplace_back(name);
    }
  }
  DeviceSummary summary;
  summary.types = join(types, " ");
  summary.name = facts.text(CL_DEVICE_NAME);
  summary.vendor = facts.text(CL_DEVICE_VENDOR);
  summary.platform_name = facts.text(CL_PLATFORM_NAME);
  summary.platform_vendor = facts.text(CL_PLATFORM_VENDOR);
  summary.compute_units = facts.number(CL_DEVICE_MAX_COMPUTE_UNITS);
  summary.available = facts.number(CL_DEVICE_AVAILABLE) != 0;
  return summary;
}

}  // namespace clpc::detail

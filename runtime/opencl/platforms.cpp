#include "runtime/opencl/platforms.hpp"

namespace clpc::detail {
namespace {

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

}  // namespace clpc::detail

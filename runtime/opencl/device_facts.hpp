#pragma once

#include <forward_list>
#include <mutex>
#include <string>
#include <vector>

#include "opencl/api.hpp"

namespace clpc::detail {

/// A device's properties. The driver is asked for each at most once in a process, and only when it
/// is needed. A property that the driver does not have is empty, or zero.
class DeviceFacts {
 public:
  /// Lives until the process ends.
  static const DeviceFacts& of(cl_device_id device);

  cl_device_id device() const { return device_; }
  cl_platform_id platform() const;

  /// Takes `CL_PLATFORM_…` properties too.
  std::string text(cl_uint property) const;
  std::uint64_t number(cl_uint property) const;
  std::vector<std::size_t> max_work_item_sizes() const;

  /// As `__OPENCL_VERSION__` gives it: 120 for OpenCL 1.2.
  unsigned opencl_version() const;
  /// "1.0", "1.4" and so on, lowest first.
  std::vector<std::string> spirv_versions() const;
  /// "1.2", "3.0" and so on, lowest first.
  std::vector<std::string> language_versions() const;
  /// OpenCL C 3.0's `__opencl_c_…` names. For an older device, those that its version implies.
  std::vector<std::string> features() const;
  /// Takes an extension or a feature.
  bool supports(const std::string& name) const;
  bool has_svm() const;
  bool is_pocl() const;

  /// A context of this device alone, which all of clpc's own queues share.
  cl_context shared_context() const;

 private:
  explicit DeviceFacts(cl_device_id device) : device_{device} {}
  const std::string& bytes(cl_uint property) const;

  cl_device_id device_;
  mutable std::recursive_mutex mutex_;
  mutable std::forward_list<std::pair<cl_uint, std::string>> answers_;
  mutable cl_context context_ = nullptr;
};

}  // namespace clpc::detail

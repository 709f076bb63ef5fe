#pragma once

#include <mutex>

#include "bundle/contents.hpp"
#include "devices/queries.hpp"
#include "runtime/opencl/api.hpp"

namespace clpc::detail {

/// A device of this process, as its driver describes it.
class LiveDevice : public devices::Description {
 public:
  /// Lives until the process ends, so the driver is asked only once.
  static const LiveDevice& of(cl_device_id device);

  cl_device_id native() const { return native_; }
  cl_platform_id platform() const { return platform_; }

  devices::Ask asker() const;

  /// Why it cannot take the image; empty if it can.
  std::string objection_to(const bundle::Image& image) const;

  /// A context of this device alone, which all of clpc's own queues share.
  cl_context shared_context() const;

 private:
  explicit LiveDevice(cl_device_id device);
  bool holds_in_compiler(const std::string& option, const std::string& expression) const;

  cl_device_id native_;
  cl_platform_id platform_ = nullptr;
  mutable std::mutex mutex_;
  mutable cl_context context_ = nullptr;
};

/// Empty if the driver does not have the property.
std::string platform_text(cl_platform_id platform, cl_platform_info property);

}  // namespace clpc::detail

#pragma once

#include <string>
#include <vector>

#include "clpc/handle.hpp"

CLPC_BEGIN_HEADER

namespace clpc {

class Device {
 public:
  explicit Device(cl_device_id native) noexcept : native_{native} {}

  /// The best device that matches a selector, such as `gpu+vendor=amd`. An empty selector stands
  /// for `CLPC_DEVICE` or, without that, for any device.
  static Device select(const std::string& selector = {});

  /// Every available device that matches, best first. May be empty.
  static std::vector<Device> all(const std::string& selector = {});

  std::string name() const;
  std::string vendor() const;
  std::string platform_name() const;
  bool has_extension(const std::string& extension) const;

  cl_device_id native() const noexcept { return native_; }

 private:
  cl_device_id native_;
};

}  // namespace clpc

CLPC_END_HEADER

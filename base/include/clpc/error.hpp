#pragma once

#include <stdexcept>
#include <string>

#include "clpc/attributes.h"

CLPC_BEGIN_HEADER

namespace clpc {

/// Every failure of the runtime. `what()` says what was tried and why it failed.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message, int status = invalid_value)
      : std::runtime_error{message}, status_{status} {}

  /// The driver's error code, or the OpenCL code that is nearest to the cause.
  int status() const noexcept { return status_; }

 private:
  static constexpr int invalid_value = -30;
  int status_;
};

}  // namespace clpc

CLPC_END_HEADER

// How clpc and clpc-device fail.
#pragma once

#include <cstdint>
#include <exception>
#include <ostream>
#include <stdexcept>
#include <string>

namespace clpc::base {

/// The exit statuses of both programs.
enum class Status : std::uint8_t {
  success = 0,
  /// The kernels have errors.
  bad_kernels = 1,
  /// Wrong usage, or something is missing on this machine.
  bad_setup = 2,
};

class Failure : public std::runtime_error {
 public:
  Failure(Status status, const std::string& message)
      : std::runtime_error{message}, status_{status} {}

  Status status() const { return status_; }

 private:
  Status status_;
};

/// Its diagnostics have been written already, so there is nothing to add.
class ReportedFailure : public Failure {
 public:
  explicit ReportedFailure(Status status = Status::bad_kernels) : Failure{status, ""} {}
};

inline bool is_reported(const std::exception& error) {
  return dynamic_cast<const ReportedFailure*>(&error) != nullptr;
}

inline Failure kernel_failure(const std::string& message) {
  return {Status::bad_kernels, message};
}

inline Failure setup_failure(const std::string& message) {
  return {Status::bad_setup, message};
}

/// Any other exception is about a file, a device or memory.
inline Status status_of(const std::exception& error) {
  const auto* failure = dynamic_cast<const Failure*>(&error);
  return failure != nullptr ? failure->status() : Status::bad_setup;
}

inline Status report(const std::exception& error, std::ostream& log) {
  if (!is_reported(error)) {
    log << "clpc: error: " << error.what() << '\n';
  }
  return status_of(error);
}

inline void warn(std::ostream& log, const std::string& message) {
  log << "clpc: warning: " << message << '\n';
}

}  // namespace clpc::base

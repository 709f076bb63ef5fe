#pragma once

#include "layer/sanitizing/launch.hpp"

namespace clpc::layer::sanitizing {

/// The third buffer of sanitizer/device_memory.hpp. Clearing it would take longer than most
/// launches. So each launch gets addresses that no earlier one had, and finds none of their traces.
class RaceTables {
 public:
  /// Launches take turns, so they share one.
  static RaceTables& for_launch(const Launch& launch, std::uint64_t slots);

  cl_mem buffer() const { return buffer_.get(); }

  /// The first of so many. `sanitizer::untracked` if there are not enough.
  std::uint64_t take_addresses(std::uint64_t count);

 private:
  cl_context context_ = nullptr;
  Handle<cl_mem> buffer_;
  std::uint64_t slots_ = 0;
  std::uint64_t next_address_ = 0;
};

}  // namespace clpc::layer::sanitizing

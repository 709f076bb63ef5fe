#pragma once

#include <mutex>

#include "clpc/event.hpp"
#include "clpc/parameters.hpp"
#include "launch/geometry.hpp"
#include "opencl/device_facts.hpp"

namespace clpc::detail {

struct Launch {
  cl_command_queue queue;
  const Range& range;
  const Argument* arguments;
  std::size_t argument_count;
  const WaitList& after;
};

/// Launches one kernel on one device, from any thread. A launch that succeeds allocates nothing.
class Launcher {
 public:
  /// `native` is null for an optional kernel that is absent. `from_source` says that the driver
  /// chose the branches of the source, so that only it knows the kernel's attributes.
  Launcher(const format::Kernel& kernel, Handle<cl_kernel> native, const DeviceFacts& device,
           bool from_source)
      : kernel_{kernel}, native_{std::move(native)}, device_{device}, from_source_{from_source} {}

  bool exists() const { return native_.get() != nullptr; }
  /// Throws if the kernel is absent.
  void require() const;

  Event launch(const Launch& launch);

 private:
  void ask_limits();
  void set_arguments(const Launch& launch);
  void set_argument(cl_uint index, const Argument& argument);
  void check_local_memory(const Launch& launch) const;
  Event enqueue(const Launch& launch);

  const format::Kernel& kernel_;
  Handle<cl_kernel> native_;
  const DeviceFacts& device_;
  bool from_source_;

  /// A `cl_kernel` holds one set of arguments, from the first `clSetKernelArg` to the enqueue.
  std::mutex mutex_;
  bool knows_limits_ = false;
  GroupLimits limits_;
  std::uint64_t own_local_memory_ = 0;
  std::uint64_t max_local_memory_ = 0;
  bool has_svm_ = false;
  bool is_traced_ = false;
};

}  // namespace clpc::detail

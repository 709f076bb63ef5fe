#pragma once

#include <memory>
#include <mutex>
#include <optional>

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

/// Launches one kernel on one device, from any thread. After the first, a launch that succeeds
/// allocates nothing.
class Launcher {
 public:
  /// `native` is null for an optional kernel that is absent. `origin` is the kind of its image.
  Launcher(const format::Kernel& kernel, Handle<cl_kernel> native, const DeviceFacts& device,
           format::ImageKind origin)
      : kernel_{kernel}, native_{std::move(native)}, device_{device}, origin_{origin} {}

  bool exists() const { return native_.get() != nullptr; }
  /// Throws if the kernel is absent.
  void require() const;

  Event launch(const Launch& launch);

 private:
  void ask_limits();
  void set_arguments(const Launch& launch);
  void set_with_checks(const Launch& launch, cl_uint index);
  void set_argument(cl_uint index, const Argument& argument);
  void check_local_memory(const Launch& launch) const;
  void plan(const Range& range);
  Event enqueue(const Launch& launch);
  std::string local_text(unsigned dimensions) const;
  [[noreturn]] void report_refusal(unsigned dimensions, cl_int status) const;

  const format::Kernel& kernel_;
  Handle<cl_kernel> native_;
  const DeviceFacts& device_;
  format::ImageKind origin_;
  const Api& api_ = api();

  /// A `cl_kernel` holds one set of arguments, from the first `clSetKernelArg` to the enqueue.
  std::mutex mutex_;
  bool knows_limits_ = false;
  GroupLimits limits_;
  std::uint64_t own_local_memory_ = 0;
  std::uint64_t max_local_memory_ = 0;
  bool has_svm_ = false;
  bool is_traced_ = false;
  bool watches_local_size_ = false;

  /// For each parameter, the 32-bit value that the kernel has.
  std::unique_ptr<std::uint64_t[]> words_;
  /// The last range and what it came to, since most launches repeat it.
  std::optional<Range> planned_range_;
  Geometry geometry_;
  bool has_offset_ = false;
};

}  // namespace clpc::detail

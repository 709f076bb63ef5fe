#pragma once

#include <mutex>
#include <optional>

#include "clpc/error.hpp"
#include "clpc/event.hpp"
#include "launch/brief_lock.hpp"
#include "launch/geometry.hpp"
#include "launch/kernel_arguments.hpp"
#include "loading/build.hpp"

namespace clpc::detail {

struct Launch {
  cl_command_queue queue;
  const Range& range;
  const Argument* arguments;
  std::size_t argument_count;
  const WaitList& after;
};

/// Launches one kernel on one device, from any thread. After the first, a launch that succeeds
/// allocates nothing. Only the usual way is inline, and the rest is marked cold: a CPU driver's
/// launch fills the processor's instruction caches, so each further branch shows.
class Launcher {
 public:
  /// `program` must outlive it. `origin` is the kind of its image.
  Launcher(const format::Kernel& kernel, cl_program program, BuiltKernel built,
           const DeviceFacts& device, format::ImageKind origin)
      : kernel_{kernel},
        program_{program},
        exists_{built.exists},
        native_{std::move(built.native)},
        device_{device},
        origin_{origin} {}

  bool exists() const { return exists_; }
  /// Throws if the kernel is absent.
  void require() const;

  /// The event is null if the launch asks for none.
  Handle<cl_event> launch(const Launch& launch) {
    const std::lock_guard guard{lock_};
    if (!geometry_) {
      prepare();
    }
    try {
      arguments_->set(launch.arguments, launch.argument_count);
      const bool is_empty = !geometry_->plan(launch.range);
      if (is_empty || launch.after.size() != 0 || is_traced_ || watches_local_size_) {
        return enqueue_with_extras(launch, is_empty);
      }
      cl_event event = nullptr;
      enqueue(launch, 0, nullptr, launch.after.wants_event() ? &event : nullptr);
      return Handle<cl_event>::adopt(event);
    } catch (const Error& error) {
      report_failure(error);
    }
  }

 private:
  void enqueue(const Launch& launch, cl_uint wait_count, const cl_event* waits,
               cl_event* event) const {
    const std::size_t* offset = launch.range.global_offset();
    const WorkSize& local = geometry_->local();
    const cl_int status = enqueue_(
        launch.queue, native_.get(), launch.range.dimensions(),
        (offset[0] | offset[1] | offset[2]) != 0 ? offset : nullptr, geometry_->global().data(),
        local[0] != 0 ? local.data() : nullptr, wait_count, waits, event);
    if (status != CL_SUCCESS) {
      report_refusal(launch.range.dimensions(), status);
    }
  }

  [[gnu::cold]] void prepare();
  /// For a launch that is empty, waits for events, is traced or may be logged.
  [[gnu::cold]] Handle<cl_event> enqueue_with_extras(const Launch& launch, bool is_empty);
  void report_undeclared_size(unsigned dimensions);
  std::string local_text(unsigned dimensions) const;
  [[noreturn]] void report_refusal(unsigned dimensions, cl_int status) const;
  [[noreturn]] void report_failure(const Error& error) const;

  const format::Kernel& kernel_;
  cl_program program_;
  bool exists_;
  Handle<cl_kernel> native_;
  const DeviceFacts& device_;
  format::ImageKind origin_;
  decltype(Api::clEnqueueNDRangeKernel) enqueue_ = api().clEnqueueNDRangeKernel;

  /// A `cl_kernel` holds one set of arguments, from the first `clSetKernelArg` to the enqueue.
  BriefLock lock_;
  /// These wait for the first launch, since most of a large program's kernels never get one.
  std::optional<KernelArguments> arguments_;
  std::optional<Geometry> geometry_;
  bool is_traced_ = false;
  bool watches_local_size_ = false;
};

}  // namespace clpc::detail

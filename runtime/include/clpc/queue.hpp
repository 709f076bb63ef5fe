#pragma once

#include <string>

#include "clpc/device.hpp"
#include "clpc/handle.hpp"

CLPC_BEGIN_HEADER

namespace clpc {

/// A command queue. Copies refer to the same queue. The queues that clpc creates are in-order, and
/// those of one device share a context, so their buffers and programs are interchangeable.
class Queue {
 public:
  /// On the device that `CLPC_DEVICE` selects, or else the best one.
  Queue() : Queue{Device::select()} {}
  explicit Queue(const std::string& selector) : Queue{Device::select(selector)} {}
  explicit Queue(Device device);
  Queue(ContextView context, DeviceView device);

  /// Wraps a `cl_command_queue`, or another library's queue, which stays yours to release.
  template <class Foreign, detail::RequireForeign<cl_command_queue, Foreign> = 0>
  explicit Queue(const Foreign& queue) {
    wrap(detail::foreign_handle<cl_command_queue>(queue));
  }

  /// Sends what was enqueued to the device, and does not wait for it.
  void flush() const;
  /// Blocks until all that was enqueued is done.
  void finish() const;

  Device device() const noexcept { return Device{device_}; }
  cl_context context() const noexcept { return context_; }
  cl_command_queue native() const noexcept { return handle_.get(); }

 private:
  void wrap(cl_command_queue native);

  detail::Handle<cl_command_queue> handle_;
  cl_context context_ = nullptr;
  cl_device_id device_ = nullptr;
};

/// A parameter that takes a `Queue`, a `cl_command_queue` or another library's queue.
class QueueView {
 public:
  QueueView(const Queue& queue) noexcept
      : native_{queue.native()}, context_{queue.context()}, device_{queue.device().native()} {}

  template <class Foreign, detail::RequireForeign<cl_command_queue, Foreign> = 0>
  QueueView(const Foreign& queue) : native_{detail::foreign_handle<cl_command_queue>(queue)} {
    ask_driver();
  }

  cl_command_queue native() const noexcept { return native_; }
  cl_context context() const noexcept { return context_; }
  cl_device_id device() const noexcept { return device_; }

 private:
  void ask_driver();

  cl_command_queue native_;
  cl_context context_ = nullptr;
  cl_device_id device_ = nullptr;
};

}  // namespace clpc

CLPC_END_HEADER

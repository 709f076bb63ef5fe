#pragma once

#include <memory>

#include "clpc/event.hpp"
#include "runtime/opencl/api.hpp"

namespace clpc::detail {

/// Whether the command has completed or failed.
inline bool has_ended(const Handle<cl_event>& command) {
  cl_int status = CL_QUEUED;
  api().clGetEventInfo(command.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
                       nullptr);
  return status <= CL_COMPLETE;
}

/// A wait list as the driver takes it, without the empty events.
class NativeEvents {
 public:
  /// For a command of `queue`.
  NativeEvents(const WaitList& list, cl_command_queue queue) {
    if (list.size() != 0) {
      take(list, queue);
    }
  }

  cl_uint count() const { return count_; }
  /// Null if there are none.
  const cl_event* data() const { return data_; }

 private:
  void take(const WaitList& list, cl_command_queue queue) {
    if (list.size() > std::size(few_)) {
      many_ = std::make_unique<cl_event[]>(list.size());
    }
    cl_event* events = many_ ? many_.get() : few_;
    for (std::size_t i = 0; i < list.size(); ++i) {
      if (cl_event event = list[i]) {
        send_if_elsewhere(event, queue);
        events[count_++] = event;
        data_ = events;
      }
    }
  }

  /// A driver may hold a command back until its own queue is flushed, and nothing on another queue
  /// does that. A queue that has been released was flushed then.
  static void send_if_elsewhere(cl_event event, cl_command_queue queue) {
    const auto other = query<cl_command_queue>(api().clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE);
    if (other != nullptr && other != queue &&
        query<cl_int>(api().clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS) ==
            CL_QUEUED) {
      check(api().clFlush(other), "flush the queue of an event that it waits for");
    }
  }

  cl_event few_[64];
  std::unique_ptr<cl_event[]> many_;
  const cl_event* data_ = nullptr;
  cl_uint count_ = 0;
};

}  // namespace clpc::detail

#include "clpc/event.hpp"

#include "clpc/error.hpp"
#include "runtime/opencl/api.hpp"

namespace clpc {

using detail::api;

cl_event Event::awaitable() const {
  if (was_declined_) {
    throw Error{"the launch has no event to wait for, since it was made with no_event",
                CL_INVALID_EVENT};
  }
  return native();
}

void Event::wait() const {
  if (cl_event event = awaitable()) {
    detail::check(api().clWaitForEvents(1, &event), "complete the command");
  }
}

double Event::seconds() const {
  if (awaitable() == nullptr) {
    return 0;
  }
  wait();
  const auto time = [&](cl_profiling_info moment) {
    cl_ulong nanoseconds = 0;
    detail::check(
        api().clGetEventProfilingInfo(native(), moment, sizeof nanoseconds, &nanoseconds, nullptr),
        "time the command (its queue needs CL_QUEUE_PROFILING_ENABLE)");
    return nanoseconds;
  };
  return static_cast<double>(time(CL_PROFILING_COMMAND_END) - time(CL_PROFILING_COMMAND_START)) /
         1e9;
}

}  // namespace clpc

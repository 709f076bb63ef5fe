#include "clpc/queue.hpp"

#include "clpc/error.hpp"
#include "runtime/opencl/live_device.hpp"
#include "runtime/opencl/process_end.hpp"

namespace clpc {

using detail::api;
using detail::check;
using detail::query;

Queue::Queue(Device device)
    : Queue{detail::LiveDevice::of(device.native()).shared_context(), device} {}

Queue::Queue(ContextView context, DeviceView device)
    : context_{context.native()}, device_{device.native()} {
  cl_int status = CL_SUCCESS;
  handle_ = detail::Handle<cl_command_queue>::adopt(
      api().clCreateCommandQueue(context_, device_, CL_QUEUE_PROFILING_ENABLE, &status));
  check(status, "create a command queue");
  detail::watch_for_exit(detail::LiveDevice::of(device_));
}

void Queue::wrap(cl_command_queue native) {
  const QueueView view{native};
  handle_ = detail::Handle<cl_command_queue>::share(native);
  context_ = view.context();
  device_ = view.device();
  detail::watch_for_exit(detail::LiveDevice::of(device_));
}

void Queue::flush() const {
  check(api().clFlush(native()), "flush the queue");
}

void Queue::finish() const {
  check(api().clFinish(native()), "finish the queue");
}

void QueueView::ask_driver() {
  if (native_ == nullptr) {
    throw Error{"the command queue is null", CL_INVALID_COMMAND_QUEUE};
  }
  context_ = query<cl_context>(api().clGetCommandQueueInfo, native_, CL_QUEUE_CONTEXT);
  device_ = query<cl_device_id>(api().clGetCommandQueueInfo, native_, CL_QUEUE_DEVICE);
}

}  // namespace clpc

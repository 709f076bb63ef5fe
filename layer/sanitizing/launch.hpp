// One launch, and the two ways to check it. Both wait for it to end, and give its event. They throw
// if it could not be started.
#pragma once

#include "layer/sanitizing/kernels.hpp"

namespace clpc::layer::sanitizing {

struct Launch {
  cl_command_queue queue;
  cl_kernel handle;
  cl_uint dimensions;
  const size_t* offset;
  const size_t* global;
  const size_t* local;

  cl_context context() const {
    return detail::query<cl_context>(next.clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
  }
  cl_device_id device() const {
    return detail::query<cl_device_id>(next.clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
  }

  /// With a kernel in the place of the application's. The queue need not keep its commands in
  /// order, so this waits before and after.
  Handle<cl_event> run(cl_kernel kernel) const {
    detail::check(next.clFinish(queue), "prepare it");
    cl_event event = nullptr;
    detail::check(next.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, 0,
                                              nullptr, &event),
                  "launch it");
    next.clWaitForEvents(1, &event);
    return Handle<cl_event>::adopt(event);
  }

  Handle<cl_mem> create_buffer(std::uint64_t size, const void* contents = nullptr) const {
    cl_int status = CL_SUCCESS;
    auto buffer = Handle<cl_mem>::adopt(next.clCreateBuffer(
        context(), contents != nullptr ? CL_MEM_COPY_HOST_PTR : CL_MEM_READ_WRITE, size,
        const_cast<void*>(contents), &status));
    detail::check(status, "create a buffer");
    return buffer;
  }

  /// The size is a multiple of 8.
  void clear(cl_mem buffer, std::size_t size) const {
    const cl_ulong zero = 0;
    detail::check(
        next.clEnqueueFillBuffer(queue, buffer, &zero, sizeof zero, 0, size, 0, nullptr, nullptr),
        "clear a buffer");
    detail::check(next.clFinish(queue), "clear a buffer");
  }
};

Handle<cl_event> run_instrumented(const Launch& launch, const Kernel& kernel, Instrumented& code);

/// The driver's own kernel runs on copies of the buffers, which have a known pattern at both ends.
Handle<cl_event> run_between_guard_bands(const Launch& launch, const Kernel& kernel,
                                         const sanitizer::Plan& plan);

}  // namespace clpc::layer::sanitizing

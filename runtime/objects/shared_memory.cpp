#include "clpc/shared_memory.hpp"

#include <limits>

#include "clpc/error.hpp"
#include "runtime/objects/memory.hpp"
#include "runtime/objects/svm_uses.hpp"
#include "runtime/opencl/live_device.hpp"
#include "runtime/opencl/process_end.hpp"

namespace clpc::detail {

void* allocate_svm(QueueView queue, std::size_t bytes) {
  const LiveDevice& live = LiveDevice::of(queue.device());
  if (!live.has_svm) {
    throw Error{"'" + live.name + "' has no shared virtual memory", CL_INVALID_OPERATION};
  }
  if (bytes == 0) {
    return nullptr;
  }
  void* pointer = api().clSVMAlloc(queue.context(), CL_MEM_READ_WRITE, bytes, 0);
  if (pointer == nullptr) {
    fail(CL_MEM_OBJECT_ALLOCATION_FAILURE,
         "allocate " + std::to_string(bytes) + " bytes of shared virtual memory");
  }
  follow_svm(pointer, bytes, queue.native());
  return pointer;
}

// NOLINTNEXTLINE(bugprone-exception-escape): `api()` cannot fail once an object exists.
void free_svm(const Queue& queue, void* pointer) noexcept {
  if (pointer == nullptr || is_exiting()) {
    return;
  }
  if (const auto launches = stop_following_svm(pointer)) {
    for (const Handle<cl_event>& launch : *launches) {
      cl_event event = launch.get();
      api().clWaitForEvents(1, &event);
    }
    api().clFinish(queue.native());
    api().clSVMFree(queue.context(), pointer);
  }
}

void copy_svm(const Queue& queue, void* to, const void* from, std::size_t bytes) {
  if (bytes != 0) {
    order_after_earlier_commands(queue.native());
    check(api().clEnqueueSVMMemcpy(queue.native(), CL_TRUE, to, from, bytes, 0, nullptr, nullptr),
          "copy shared virtual memory");
  }
}

Handle<cl_mem> create_pipe(QueueView queue, std::size_t packet_size, std::size_t capacity) {
  const LiveDevice& live = LiveDevice::of(queue.device());
  if (api().clCreatePipe == nullptr || !live.supports("__opencl_c_pipes")) {
    throw Error{"'" + live.name + "' has no pipes", CL_INVALID_OPERATION};
  }
  cl_int status = CL_INVALID_PIPE_SIZE;
  Handle<cl_mem> pipe;
  if (capacity <= std::numeric_limits<cl_uint>::max()) {
    pipe = Handle<cl_mem>::adopt(
        api().clCreatePipe(queue.context(), 0, static_cast<cl_uint>(packet_size),
                           static_cast<cl_uint>(capacity), nullptr, &status));
  }
  check(status, "create a pipe");
  return pipe;
}

}  // namespace clpc::detail

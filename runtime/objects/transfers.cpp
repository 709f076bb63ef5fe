// The commands that move a buffer's bytes.
#include <algorithm>

#include "clpc/buffer.hpp"
#include "clpc/error.hpp"
#include "runtime/objects/memory.hpp"
#include "runtime/objects/native_events.hpp"
#include "runtime/opencl/process_end.hpp"

namespace clpc::detail {
namespace {

struct ByteRun {
  std::size_t offset;
  std::size_t size;
};

ByteRun checked_run(QueueView queue, cl_mem memory, const Slice& slice) {
  check_slice(slice);
  check_context(memory, queue.context());
  return {slice.first * slice.element_size, slice.count * slice.element_size};
}

/// Calls one of OpenCL's `clEnqueue` functions, which all start and end alike.
template <class Function, class... Arguments>
Event enqueue(const char* action, QueueView queue, const WaitList& after, Function function,
              Arguments... arguments) {
  const NativeEvents events{after, queue.native()};
  cl_event event = nullptr;
  check(function(queue.native(), arguments..., events.count(), events.data(),
                 after.wants_event() ? &event : nullptr),
        action);
  return after.wants_event() ? Event{Handle<cl_event>::adopt(event)} : Event{no_event};
}

/// Whoever waits for a command on no elements must still come after what it would have waited for.
Event enqueue_nothing(QueueView queue, const WaitList& after) {
  return enqueue("enqueue a marker", queue, after, api().clEnqueueMarkerWithWaitList);
}

/// OpenCL fills only with patterns of 1, 2, 4 and so on up to 128 bytes.
Event fill_by_copies(QueueView queue, cl_mem memory, ByteRun run, std::size_t element_size,
                     const void* element, const WaitList& after) {
  const auto copy = [&](cl_mem from, std::size_t offset, std::size_t done, std::size_t size,
                        const WaitList& earlier) {
    return enqueue("fill the buffer", queue, earlier, api().clEnqueueCopyBuffer, from, memory,
                   offset, run.offset + done, size);
  };
  const Handle<cl_mem> first = create_buffer(queue, Access::read_only, element_size, element);
  Event latest = copy(first.get(), 0, 0, element_size, after.wants_event() ? after : WaitList{});
  for (std::size_t done = element_size; done < run.size; done *= 2) {
    latest = copy(memory, run.offset, done, std::min(done, run.size - done), latest);
  }
  return latest;
}

}  // namespace

Event start_read(QueueView queue, cl_mem memory, const Slice& slice, void* data,
                 const WaitList& after) {
  const auto [offset, size] = checked_run(queue, memory, slice);
  return size == 0 ? enqueue_nothing(queue, after)
                   : enqueue("read the buffer", queue, after, api().clEnqueueReadBuffer, memory,
                             CL_FALSE, offset, size, data);
}

Event start_write(QueueView queue, cl_mem memory, const Slice& slice, const void* data,
                  const WaitList& after) {
  const auto [offset, size] = checked_run(queue, memory, slice);
  return size == 0 ? enqueue_nothing(queue, after)
                   : enqueue("write the buffer", queue, after, api().clEnqueueWriteBuffer, memory,
                             CL_FALSE, offset, size, data);
}

Event start_fill(QueueView queue, cl_mem memory, const Slice& slice, const void* element,
                 const WaitList& after) {
  const ByteRun run = checked_run(queue, memory, slice);
  const std::size_t pattern = slice.element_size;
  if (run.size == 0) {
    return enqueue_nothing(queue, after);
  }
  if (pattern > 128 || (pattern & (pattern - 1)) != 0) {
    return fill_by_copies(queue, memory, run, pattern, element, after);
  }
  return enqueue("fill the buffer", queue, after, api().clEnqueueFillBuffer, memory, element,
                 pattern, run.offset, run.size);
}

Event start_copy(QueueView queue, cl_mem to, const Slice& place, cl_mem from, const Slice& part,
                 const WaitList& after) {
  const ByteRun source = checked_run(queue, from, part);
  const ByteRun target = checked_run(queue, to, place);
  return source.size == 0 ? enqueue_nothing(queue, after)
                          : enqueue("copy the buffer", queue, after, api().clEnqueueCopyBuffer,
                                    from, to, source.offset, target.offset, source.size);
}

void read_buffer(QueueView queue, cl_mem memory, const Slice& slice, void* data) {
  if (const auto [offset, size] = checked_run(queue, memory, slice); size != 0) {
    order_after_earlier_commands(queue.native());
    enqueue("read the buffer", queue, no_event, api().clEnqueueReadBuffer, memory, CL_TRUE, offset,
            size, data);
  }
}

void write_buffer(QueueView queue, cl_mem memory, const Slice& slice, const void* data) {
  if (const auto [offset, size] = checked_run(queue, memory, slice); size != 0) {
    order_after_earlier_commands(queue.native());
    enqueue("write the buffer", queue, no_event, api().clEnqueueWriteBuffer, memory, CL_TRUE,
            offset, size, data);
    // A blocking write may return once it has copied `data`, before the buffer holds it.
    order_after_earlier_commands(queue.native());
  }
}

void* map_buffer(QueueView queue, cl_mem memory, const Slice& slice, bool is_writable) {
  const auto [offset, size] = checked_run(queue, memory, slice);
  if (size == 0) {
    return nullptr;
  }
  order_after_earlier_commands(queue.native());
  cl_int status = CL_SUCCESS;
  void* data = api().clEnqueueMapBuffer(queue.native(), memory, CL_TRUE,
                                        CL_MAP_READ | (is_writable ? CL_MAP_WRITE : 0), offset,
                                        size, 0, nullptr, nullptr, &status);
  check(status, "map the buffer");
  return data;
}

void unmap_buffer(cl_command_queue queue, cl_mem memory, const void* data) noexcept {
  cl_event done = nullptr;
  // It waits, so that a launch on any queue may follow.
  if (data != nullptr && !is_exiting() &&
      api().clEnqueueUnmapMemObject(queue, memory, const_cast<void*>(data), 0, nullptr, &done) ==
          CL_SUCCESS) {
    api().clWaitForEvents(1, &done);
    api().clReleaseEvent(done);
  }
}

}  // namespace clpc::detail

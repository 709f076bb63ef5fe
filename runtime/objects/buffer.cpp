#include "clpc/buffer.hpp"

#include <atomic>
#include <chrono>
#include <limits>

#include "base/hash.hpp"
#include "clpc/error.hpp"
#include "runtime/objects/memory.hpp"
#include "runtime/objects/shapes.hpp"
#include "runtime/opencl/live_device.hpp"

namespace clpc::detail {

std::uint64_t new_buffer_key() noexcept {
  // Each plug-in has its own copy of the runtime, and they can pass buffers to one another. So each
  // counts from a scattered start, which comes from where and when it was loaded.
  static std::atomic<std::uint64_t> next{[] {
    const std::uint64_t seed[] = {
        reinterpret_cast<std::uintptr_t>(&new_buffer_key),
        static_cast<std::uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count())};
    return base::checksum({reinterpret_cast<const char*>(seed), sizeof seed});
  }()};
  return next.fetch_add(1, std::memory_order_relaxed) | std::uint64_t{1} << 63;
}

void refuse_count(bool negative, std::uint64_t magnitude) {
  throw Error{std::string{"a size or offset is "} +
              (negative ? "negative: -" : "too large for this host: ") + std::to_string(magnitude)};
}

std::size_t byte_size(std::size_t count, std::size_t element_size) {
  if (count > std::numeric_limits<std::size_t>::max() / element_size) {
    throw Error{std::to_string(count) + " elements of " + std::to_string(element_size) +
                    " bytes are more than this host can address",
                CL_INVALID_BUFFER_SIZE};
  }
  return count * element_size;
}

void check_slice(const Slice& slice) {
  if (slice.first > slice.capacity || slice.count > slice.capacity - slice.first) {
    throw Error{std::to_string(slice.count) + " elements from index " +
                std::to_string(slice.first) + " do not fit in a buffer of " +
                std::to_string(slice.capacity)};
  }
}

Handle<cl_mem> create_buffer(QueueView queue, Access access, std::size_t bytes, const void* data) {
  if (bytes == 0) {
    return {};
  }
  const cl_mem_flags flags = flags_of(access) | (data != nullptr ? CL_MEM_COPY_HOST_PTR : 0);
  cl_int status = CL_SUCCESS;
  auto buffer = Handle<cl_mem>::adopt(
      api().clCreateBuffer(queue.context(), flags, bytes, const_cast<void*>(data), &status));
  if (status != CL_SUCCESS) {
    const std::uint64_t limit = LiveDevice::of(queue.device()).max_allocation;
    fail(status, "create a buffer of " + std::to_string(bytes) + " bytes (the device allows " +
                     std::to_string(limit) + ")");
  }
  return buffer;
}

std::size_t buffer_count(cl_mem memory, Access access, std::size_t element_size) {
  if (memory == nullptr) {
    return 0;
  }
  try {
    check_buffer(memory, access == Access::read_only ? access : Access::write_only);
  } catch (const Error& error) {
    throw Error{std::string{"cannot wrap the memory object: "} + error.what(), error.status()};
  }
  const auto bytes = query<std::size_t>(api().clGetMemObjectInfo, memory, CL_MEM_SIZE);
  if (bytes % element_size != 0) {
    throw Error{"a buffer of " + std::to_string(bytes) + " bytes does not hold whole elements of " +
                std::to_string(element_size)};
  }
  return bytes / element_size;
}

void read_buffer(QueueView queue, cl_mem memory, const Slice& slice, void* data) {
  check_slice(slice);
  if (slice.count != 0) {
    order_after_earlier_commands(queue.native());
    check(
        api().clEnqueueReadBuffer(queue.native(), memory, CL_TRUE, slice.first * slice.element_size,
                                  slice.count * slice.element_size, data, 0, nullptr, nullptr),
        "read the buffer");
  }
}

void write_buffer(QueueView queue, cl_mem memory, const Slice& slice, const void* data) {
  check_slice(slice);
  if (slice.count != 0) {
    order_after_earlier_commands(queue.native());
    check(api().clEnqueueWriteBuffer(queue.native(), memory, CL_TRUE,
                                     slice.first * slice.element_size,
                                     slice.count * slice.element_size, data, 0, nullptr, nullptr),
          "write the buffer");
    // A blocking write may return once it has copied `data`, before the buffer holds it.
    order_after_earlier_commands(queue.native());
  }
}

}  // namespace clpc::detail

#include "clpc/buffer.hpp"

#include <atomic>
#include <chrono>
#include <limits>

#include <algorithm>
#include "base/hash.hpp"
#include "clpc/error.hpp"
#include "runtime/objects/memory.hpp"
#include "runtime/objects/shapes.hpp"
#include "runtime/opencl/live_device.hpp"

namespace clpc::detail {
namespace {

/// In bytes, for all of the context's devices.
std::size_t buffer_alignment(cl_context context) {
  std::vector<cl_device_id> devices(
      query<cl_uint>(api().clGetContextInfo, context, CL_CONTEXT_NUM_DEVICES));
  check(api().clGetContextInfo(context, CL_CONTEXT_DEVICES, devices.size() * sizeof(cl_device_id),
                               static_cast<void*>(devices.data()), nullptr),
        "list the context's devices");
  cl_uint bits = 8;
  for (cl_device_id device : devices) {
    bits = std::max(bits,
                    query<cl_uint>(api().clGetDeviceInfo, device, CL_DEVICE_MEM_BASE_ADDR_ALIGN));
  }
  return bits / 8;
}

}  // namespace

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

cl_context context_of(cl_mem memory) {
  return memory != nullptr ? query<cl_context>(api().clGetMemObjectInfo, memory, CL_MEM_CONTEXT)
                           : nullptr;
}

Handle<cl_mem> create_sub_buffer(cl_mem memory, const Slice& slice) {
  check_slice(slice);
  if (slice.count == 0) {
    return {};
  }
  // A sub-buffer can have none of its own.
  const auto parent = query<cl_mem>(api().clGetMemObjectInfo, memory, CL_MEM_ASSOCIATED_MEMOBJECT);
  const auto start = query<std::size_t>(api().clGetMemObjectInfo, memory, CL_MEM_OFFSET);
  const cl_buffer_region region{start + slice.first * slice.element_size,
                                slice.count * slice.element_size};
  // Not left to the drivers, of which some take any offset, and then compute wrongly.
  if (const std::size_t alignment = buffer_alignment(context_of(memory));
      region.origin % alignment != 0) {
    throw Error{"a slice cannot start at element " + std::to_string(slice.first) +
                    ": the device needs a multiple of " + std::to_string(alignment) +
                    " bytes. Give the kernel the whole buffer and an offset",
                CL_MISALIGNED_SUB_BUFFER_OFFSET};
  }
  const cl_mem_flags access = query<cl_mem_flags>(api().clGetMemObjectInfo, memory, CL_MEM_FLAGS) &
                              (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY | CL_MEM_READ_WRITE);
  cl_int status = CL_SUCCESS;
  auto part = Handle<cl_mem>::adopt(api().clCreateSubBuffer(
      parent != nullptr ? parent : memory, access, CL_BUFFER_CREATE_TYPE_REGION, &region, &status));
  check(status, "create the slice");
  return part;
}

}  // namespace clpc::detail

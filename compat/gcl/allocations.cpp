// A device pointer is an address in a range that is reserved and has no memory behind it. So it is
// never taken for a host pointer, takes arithmetic, and faults if the host reads through it.
#include <sys/mman.h>

#include <map>
#include <mutex>

#include "internal.hpp"

namespace clpc::gcl {
namespace {

struct Allocation {
  Memory buffer;
  std::size_t size;
};

struct Allocations {
  std::mutex mutex;
  /// By first address. Each range is a byte longer than its buffer, so it has its own end.
  std::map<std::uintptr_t, Allocation> ranges;
};

std::uintptr_t address_of(const void* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

struct Finalizer {
  void* object;
  void (*function)(void*, void*);
  void* user_data;
};

void CL_CALLBACK finalize(cl_mem /*memory*/, void* state) {
  const std::unique_ptr<Finalizer> finalizer{static_cast<Finalizer*>(state)};
  finalizer->function(finalizer->object, finalizer->user_data);
}

}  // namespace

void DevicePlace::require(std::size_t bytes) const {
  if (bytes > room) {
    throw std::runtime_error{std::to_string(bytes) + " bytes do not fit in the " +
                             std::to_string(room) + " that are left of the allocation"};
  }
}

Memory DevicePlace::as_buffer() const {
  if (offset == 0) {
    return share(buffer.get());
  }
  require(1);
  cl_uint bits = 0;
  check(clGetDeviceInfo(current_queue().device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof bits, &bits,
                        nullptr),
        "query the device");
  if (bits >= 8 && offset % (bits / 8) != 0) {
    throw std::runtime_error{"the pointer is " + std::to_string(offset) +
                             " bytes into its allocation, and the device needs a multiple of " +
                             std::to_string(bits / 8)};
  }
  const cl_buffer_region region{offset, room};
  cl_int status = CL_SUCCESS;
  Memory part{clCreateSubBuffer(buffer.get(), 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status)};
  check(status, "make a buffer of part of an allocation");
  return part;
}

std::optional<DevicePlace> find_on_device(const void* pointer) {
  auto& all = lasting<Allocations>();
  const std::lock_guard lock{all.mutex};
  auto range = all.ranges.upper_bound(address_of(pointer));
  if (range == all.ranges.begin()) {
    return std::nullopt;
  }
  const auto& [start, allocation] = *--range;
  const std::size_t offset = address_of(pointer) - start;
  if (offset > allocation.size) {
    return std::nullopt;
  }
  return DevicePlace{share(allocation.buffer.get()), offset, allocation.size - offset};
}

DevicePlace require_on_device(const void* pointer) {
  std::optional<DevicePlace> place = find_on_device(pointer);
  if (!place) {
    throw std::runtime_error{"the pointer is not from gcl_malloc, or has been freed"};
  }
  return std::move(*place);
}

}  // namespace clpc::gcl

using namespace clpc::gcl;

void* gcl_malloc(size_t bytes, void* host_ptr, cl_malloc_flags flags) {
  return guarded(__func__, [&]() -> void* {
    cl_context context = gcl_get_context();
    if (context == nullptr) {
      return nullptr;
    }
    const bool takes_host = (flags & (CL_MEM_COPY_HOST_PTR | CL_MEM_USE_HOST_PTR)) != 0;
    if (takes_host != (host_ptr != nullptr)) {
      throw std::runtime_error{
          "a host pointer goes with CL_MEM_COPY_HOST_PTR or CL_MEM_USE_HOST_PTR, and only so"};
    }
    Memory buffer{clCreateBuffer(context, flags, bytes, host_ptr, nullptr)};
    void* start = buffer ? mmap(nullptr, bytes + 1, PROT_NONE,
                                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)
                         : MAP_FAILED;
    if (start == MAP_FAILED) {
      return nullptr;
    }
    auto& all = lasting<Allocations>();
    const std::lock_guard lock{all.mutex};
    all.ranges.emplace(address_of(start), Allocation{std::move(buffer), bytes});
    return start;
  });
}

void gcl_free(void* ptr) {
  guarded(__func__, [&] {
    if (ptr == nullptr) {
      return;
    }
    auto& all = lasting<Allocations>();
    std::unique_lock lock{all.mutex};
    const auto range = all.ranges.extract(address_of(ptr));
    // A finalizer may free more.
    lock.unlock();
    if (range.empty()) {
      throw std::runtime_error{"the pointer is not one that gcl_malloc gave, or has been freed"};
    }
    munmap(ptr, range.mapped().size + 1);
  });
}

cl_mem gcl_create_buffer_from_ptr(void* ptr) {
  return guarded(__func__, [&] { return require_on_device(ptr).as_buffer().release(); });
}

void gcl_set_finalizer(void* object, void (*finalizer)(void*, void*), void* user_data) {
  guarded(__func__, [&] {
    const std::optional<DevicePlace> place = find_on_device(object);
    check(clSetMemObjectDestructorCallback(
              place ? place->buffer.get() : static_cast<cl_image>(object), finalize,
              new Finalizer{object, finalizer, user_data}),
          "set the finalizer");
  });
}

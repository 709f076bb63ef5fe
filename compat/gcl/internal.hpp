// What the library's files share. Failures are exceptions until they reach `guarded`.
#pragma once

// libdispatch's headers take these for granted, and GCC has them only from version 14.
#ifndef __has_feature
#define __has_feature(name) 0
#define __has_extension(name) 0
#endif

#include <OpenCL/opencl.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

namespace clpc::gcl {

/// Throws "cannot ACTION" on failure.
inline void check(cl_int status, const char* action) {
  if (status != CL_SUCCESS) {
    throw std::runtime_error{std::string{"cannot "} + action + ": OpenCL error " +
                             std::to_string(status)};
  }
}

/// The interface has no way to return an error, and to go on would give wrong results.
template <class Action>
auto guarded(const char* function, Action action) noexcept -> decltype(action()) {
  try {
    return action();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "clpc-gcl: %s: %s\n", function, error.what());
    std::fflush(nullptr);
    std::abort();
  }
}

/// A process's one instance. Never destroyed, since queues can still be running at exit.
template <class State>
State& lasting() {
  static State& state = *new State;
  return state;
}

struct DeviceQueue {
  cl_context context = nullptr;
  cl_device_id device = nullptr;
  cl_command_queue commands = nullptr;
};

/// That of the dispatch queue that the caller is on. Elsewhere, one on the first queue's device.
const DeviceQueue& current_queue();

struct ReleaseMemory {
  void operator()(cl_mem memory) const { clReleaseMemObject(memory); }
};
using Memory = std::unique_ptr<_cl_mem, ReleaseMemory>;

inline Memory share(cl_mem memory) {
  check(clRetainMemObject(memory), "use the memory object");
  return Memory{memory};
}

/// Where a pointer from gcl_malloc points.
struct DevicePlace {
  Memory buffer;
  std::size_t offset = 0;
  /// From there to the allocation's end.
  std::size_t room = 0;

  /// Throws unless there is room for so many bytes.
  void require(std::size_t bytes) const;
  /// A buffer that starts here.
  Memory as_buffer() const;
};

/// Nothing for host memory.
std::optional<DevicePlace> find_on_device(const void* pointer);
/// Throws for host memory.
DevicePlace require_on_device(const void* pointer);

/// The bytes of a region of an image, with no gaps.
std::size_t packed_size(cl_image image, const std::size_t region[3]);

}  // namespace clpc::gcl

#include <algorithm>
#include <chrono>
#include <mutex>
#include <vector>

#include "internal.hpp"

// After the library's header, which sets the OpenCL version.
#include <clpc/clpc.h>

namespace clpc::gcl {
namespace {

/// Its address is the key of a dispatch queue's DeviceQueue.
constexpr char queue_key = 0;

/// Apple has one platform, and so one context in which any memory serves any queue. Here the first
/// device that is used decides the platform.
struct Session {
  std::mutex mutex;
  std::vector<cl_device_id> devices;
  DeviceQueue first;
};

template <class T>
T property(cl_device_id device, cl_device_info name) {
  T value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): T can be a handle.
  check(clGetDeviceInfo(device, name, sizeof value, static_cast<void*>(&value), nullptr),
        "query the device");
  return value;
}

DeviceQueue make_queue(cl_context context, cl_device_id device) {
  cl_int status = CL_SUCCESS;
  const DeviceQueue queue{context, device, clCreateCommandQueue(context, device, 0, &status)};
  check(status, "create a command queue");
  return queue;
}

void start(Session& session, cl_device_id device) {
  auto* platform = property<cl_platform_id>(device, CL_DEVICE_PLATFORM);
  cl_uint count = 0;
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count), "list the devices");
  std::vector<cl_device_id> all(count);
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, all.data(), nullptr),
        "list the devices");
  session.devices = {device};
  std::copy_if(all.begin(), all.end(), std::back_inserter(session.devices), [&](cl_device_id each) {
    return each != device && property<cl_bool>(each, CL_DEVICE_AVAILABLE) != 0;
  });
  cl_int status = CL_SUCCESS;
  cl_context context = clCreateContext(nullptr, static_cast<cl_uint>(session.devices.size()),
                                       session.devices.data(), nullptr, nullptr, &status);
  check(status, "create a context");
  session.first = make_queue(context, device);
}

/// The best of any platform that has one of the types, among those that CLPC_DEVICE allows.
cl_device_id best_device(cl_device_type types) {
  const char* variable = std::getenv("CLPC_DEVICE");
  const std::string allowed =
      variable != nullptr && *variable != '\0' ? "+" + std::string{variable} : "";
  constexpr std::pair<cl_device_type, const char*> names[] = {
      {CL_DEVICE_TYPE_GPU, "gpu"},
      {CL_DEVICE_TYPE_ACCELERATOR, "accelerator"},
      {CL_DEVICE_TYPE_CPU, "cpu"}};
  for (const auto& [type, name] : names) {
    if ((types & type) != 0) {
      if (cl_device_id device = clpc_select_device((name + allowed).c_str(), nullptr)) {
        return device;
      }
    }
  }
  return nullptr;
}

/// Null if the session cannot have such a device.
cl_device_id choose_device(Session& session, cl_queue_flags flags, cl_device_id named) {
  cl_device_type types = flags & CL_DEVICE_TYPE_ALL;
  if (types == 0 || (types & CL_DEVICE_TYPE_DEFAULT) != 0) {
    types = CL_DEVICE_TYPE_ALL;
  }
  const bool by_id = (flags & CL_DEVICE_TYPE_USE_ID) != 0;
  cl_device_id wanted = by_id ? named : best_device(types);
  if (wanted == nullptr) {
    return nullptr;
  }
  if (session.devices.empty()) {
    start(session, wanted);
  }
  if (std::count(session.devices.begin(), session.devices.end(), wanted) != 0) {
    return wanted;
  }
  for (cl_device_id device : session.devices) {
    if (!by_id && (property<cl_device_type>(device, CL_DEVICE_TYPE) & types) != 0) {
      return device;
    }
  }
  std::fputs(
      "clpc-gcl: gcl_create_dispatch_queue: the device is not on the platform that this "
      "program already uses\n",
      stderr);
  return nullptr;
}

/// Its context is null if the machine has no device.
const DeviceQueue& first_queue() {
  auto& session = lasting<Session>();
  const std::lock_guard lock{session.mutex};
  if (session.devices.empty()) {
    choose_device(session, CL_DEVICE_TYPE_ALL, nullptr);
  }
  return session.first;
}

long priority_of(cl_queue_flags flags) {
  return (flags & CL_DISPATCH_QUEUE_PRIORITY_HIGH) != 0         ? DISPATCH_QUEUE_PRIORITY_HIGH
         : (flags & CL_DISPATCH_QUEUE_PRIORITY_LOW) != 0        ? DISPATCH_QUEUE_PRIORITY_LOW
         : (flags & CL_DISPATCH_QUEUE_PRIORITY_BACKGROUND) != 0 ? DISPATCH_QUEUE_PRIORITY_BACKGROUND
                                                                : DISPATCH_QUEUE_PRIORITY_DEFAULT;
}

void destroy_queue(void* state) {
  const std::unique_ptr<DeviceQueue> queue{static_cast<DeviceQueue*>(state)};
  clReleaseCommandQueue(queue->commands);
}

}  // namespace

const DeviceQueue& current_queue() {
  const auto* own = static_cast<const DeviceQueue*>(dispatch_get_specific(&queue_key));
  const DeviceQueue& queue = own != nullptr ? *own : first_queue();
  if (queue.context == nullptr) {
    throw std::runtime_error{clpc_last_error()};
  }
  return queue;
}

}  // namespace clpc::gcl

using namespace clpc::gcl;

dispatch_queue_t gcl_create_dispatch_queue(cl_queue_flags flags, cl_device_id device_id) {
  return guarded(__func__, [&]() -> dispatch_queue_t {
    auto& session = lasting<Session>();
    const std::lock_guard lock{session.mutex};
    cl_device_id device = choose_device(session, flags, device_id);
    if (device == nullptr) {
      return nullptr;
    }
    dispatch_queue_t queue = dispatch_queue_create_with_target(
        "clpc-gcl", DISPATCH_QUEUE_SERIAL, dispatch_get_global_queue(priority_of(flags), 0));
    dispatch_queue_set_specific(queue, &queue_key,
                                new DeviceQueue{make_queue(session.first.context, device)},
                                destroy_queue);
    return queue;
  });
}

cl_device_id gcl_get_device_id_with_dispatch_queue(dispatch_queue_t queue) {
  const void* state = queue != nullptr ? dispatch_queue_get_specific(queue, &queue_key) : nullptr;
  return state != nullptr ? static_cast<const DeviceQueue*>(state)->device : nullptr;
}

cl_context gcl_get_context() {
  return guarded(__func__, [] { return first_queue().context; });
}

// All work has finished when its call returns, so the host's clock covers it.
cl_timer gcl_start_timer() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return static_cast<cl_timer>(std::chrono::nanoseconds{now}.count());
}

double gcl_stop_timer(cl_timer timer) {
  return static_cast<double>(gcl_start_timer() - timer) / 1e9;
}

// Decides how each launch is checked.
#include "layer/sanitizing/sanitizing.hpp"

#include "base/text.hpp"
#include "clpc/error.hpp"
#include "layer/sanitizing/launch.hpp"
#include "layer/sanitizing/reports.hpp"

namespace clpc::layer {
namespace sanitizing {
namespace {

/// While there is one, or within a callback, waiting for a queue might never end.
std::atomic<int> open_user_events{0};
thread_local bool is_in_callback = false;
/// The application has a function that sets arguments behind the layer's back.
std::atomic<bool> may_have_unknown_arguments{false};

struct Waits {
  cl_uint count;
  const cl_event* events;
  cl_event* result;
};

/// What the host has done wrong.
struct ArgumentFaults {
  bool is_missing = false;
  bool is_unknown = false;
  bool has_released_buffer = false;
  bool has_released_image = false;
};

ArgumentFaults check_arguments(const Kernel& kernel, cl_kernel handle,
                               const sanitizer::Plan& plan) {
  ArgumentFaults faults;
  cl_uint count = 0;
  next.clGetKernelInfo(handle, CL_KERNEL_NUM_ARGS, sizeof count, &count, nullptr);
  for (cl_uint index = 0; index < count; ++index) {
    const auto found = kernel.arguments.find(index);
    if (found == kernel.arguments.end() && may_have_unknown_arguments) {
      faults.is_unknown = true;
    } else if (found == kernel.arguments.end()) {
      report_argument(Fault::wrong_argument, kernel, plan, index,
                      parameter_text(plan, index) + " is never set");
      faults.is_missing = true;
    } else if (const std::shared_ptr<Memory>& memory = found->second.memory;
               memory && memory->is_released) {
      const bool is_buffer = memory->type == CL_MEM_OBJECT_BUFFER;
      report_argument(Fault::use_after_release, kernel, plan, index,
                      (is_buffer ? "the buffer for " : "the image for ") +
                          parameter_text(plan, index) + " was released before the launch");
      (is_buffer ? faults.has_released_buffer : faults.has_released_image) = true;
    } else {
      faults.is_missing |= found->second.is_refused;
    }
  }
  return faults;
}

/// Empty unless the launch must go to the driver as it is.
std::string reason_not_to_check(const Kernel& kernel, const ArgumentFaults& faults) {
  return kernel.takes_shared_memory || faults.is_unknown ? "it takes shared virtual memory"
         : open_user_events > 0                          ? "it may be waiting for a user event"
         : is_in_callback                                ? "it is launched from a callback"
                                                         : "";
}

void note_unknown_writes(const Kernel& kernel) {
  for (const auto& [index, argument] : kernel.arguments) {
    if (const auto storage =
            argument.memory ? std::atomic_load(&argument.memory->storage) : nullptr) {
      storage->note_unknown_write();
    }
  }
}

/// Null if neither way of checking could run it. `gap` then follows "not checked: ".
Handle<cl_event> run_checked(const Launch& launch, const Kernel& kernel,
                             const sanitizer::Reply& signature, const ArgumentFaults& faults,
                             std::string& gap) {
  static std::mutex& one_at_a_time = *new std::mutex;
  const std::lock_guard lock{one_at_a_time};
  Instrumented& code = kernel.executable->instrumented(
      kernel.name, launch.device(),
      {launch.local, launch.local + (launch.local != nullptr ? launch.dimensions : 0)});
  std::string obstacle = code.obstacle;
  try {
    if (obstacle.empty()) {
      return run_instrumented(launch, kernel, code);
    }
  } catch (const std::exception& error) {
    obstacle = error.what();
  }
  note_unknown_writes(kernel);
  try {
    if (!faults.has_released_buffer) {
      Handle<cl_event> event = run_between_guard_bands(launch, kernel, signature.plan);
      report_gap(kernel.name, "its code, since " + obstacle + ". Only " +
                                  (signature.obstacle.empty() ? "arguments" : "released buffers") +
                                  " and writes just past a buffer's ends are checked");
      return event;
    }
  } catch (const std::exception& error) {
    gap = "its code, since " + obstacle + "; nor its buffers' ends: " + error.what();
  }
  return {};
}

cl_int launch_kernel(const Launch& launch, const Waits& waits) {
  const auto as_it_is = [&] {
    return next.clEnqueueNDRangeKernel(launch.queue, launch.handle, launch.dimensions,
                                       launch.offset, launch.global, launch.local, waits.count,
                                       waits.events, waits.result);
  };
  const std::shared_ptr<Kernel> kernel = find_kernel(launch.handle);
  cl_device_id device = nullptr;
  next.clGetCommandQueueInfo(launch.queue, CL_QUEUE_DEVICE, sizeof(cl_device_id),
                             static_cast<void*>(&device), nullptr);
  if (!kernel || device == nullptr || launch.global == nullptr || launch.dimensions > 3) {
    return as_it_is();
  }
  const sanitizer::Reply& signature = kernel->executable->signature(kernel->name, device);
  const ArgumentFaults faults = check_arguments(*kernel, launch.handle, signature.plan);
  if (faults.is_missing) {
    return CL_INVALID_KERNEL_ARGS;
  }
  std::string gap = reason_not_to_check(*kernel, faults);
  gap = gap.empty() ? "" : "its code, since " + gap;
  if (gap.empty() && !faults.has_released_image &&
      (waits.count == 0 || next.clWaitForEvents(waits.count, waits.events) == CL_SUCCESS) &&
      next.clFinish(launch.queue) == CL_SUCCESS) {
    if (Handle<cl_event> event = run_checked(launch, *kernel, signature, faults, gap);
        event.get() != nullptr) {
      report({EventKind::checked, "", "", {kernel->name}});
      if (waits.result != nullptr) {
        *waits.result = event.release();
      }
      return CL_SUCCESS;
    }
  }
  if (faults.has_released_buffer || faults.has_released_image) {
    return next.clEnqueueMarkerWithWaitList(launch.queue, waits.count, waits.events, waits.result);
  }
  note_unknown_writes(*kernel);
  const cl_int status = as_it_is();
  if (status == CL_SUCCESS) {
    report_gap(kernel->name, gap);
  }
  return status;
}

cl_int set_event_callback(cl_event event, cl_int stage,
                          void(CL_CALLBACK* function)(cl_event, cl_int, void*), void* data) {
  if (function == nullptr) {
    return next.clSetEventCallback(event, stage, function, data);
  }
  using Callback = std::pair<decltype(function), void*>;
  const auto call = [](cl_event ended, cl_int status, void* packed) {
    const std::unique_ptr<Callback> callback{static_cast<Callback*>(packed)};
    const bool was_in_callback = std::exchange(is_in_callback, true);
    callback->first(ended, status, callback->second);
    is_in_callback = was_in_callback;
  };
  auto* callback = new Callback{function, data};
  const cl_int status = next.clSetEventCallback(event, stage, call, callback);
  if (status != CL_SUCCESS) {
    delete callback;
  }
  return status;
}

void* note_extension(void* function, const char* name) {
  if (function != nullptr && name != nullptr) {
    allow_for_extension(name);
    may_have_unknown_arguments =
        may_have_unknown_arguments || base::starts_with(name, "clSetKernelArg");
  }
  return function;
}

void hook_waiting(cl_icd_dispatch& table) {
  table.clCreateUserEvent = [](cl_context context, cl_int* status) {
    cl_event event = next.clCreateUserEvent(context, status);
    open_user_events += event != nullptr ? 1 : 0;
    return event;
  };
  table.clSetUserEventStatus = [](cl_event event, cl_int outcome) {
    const cl_int status = next.clSetUserEventStatus(event, outcome);
    open_user_events -= status == CL_SUCCESS ? 1 : 0;
    return status;
  };
  table.clSetEventCallback = set_event_callback;
}

}  // namespace
}  // namespace sanitizing

void hook_sanitizing(cl_icd_dispatch& table) {
  using namespace sanitizing;
  for (const auto hook : {hook_memories, hook_programs, sanitizing::hook_kernels, hook_waiting}) {
    hook(table);
  }
  table.clEnqueueNDRangeKernel = [](cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                    const size_t* offset, const size_t* global, const size_t* local,
                                    cl_uint count, const cl_event* after, cl_event* event) {
    return launch_kernel({queue, kernel, dimensions, offset, global, local}, {count, after, event});
  };
  table.clEnqueueTask = [](cl_command_queue queue, cl_kernel kernel, cl_uint count,
                           const cl_event* after, cl_event* event) {
    const size_t one = 1;
    return launch_kernel({queue, kernel, 1, nullptr, &one, &one}, {count, after, event});
  };
  table.clGetExtensionFunctionAddress = [](const char* name) {
    return note_extension(next.clGetExtensionFunctionAddress(name), name);
  };
  table.clGetExtensionFunctionAddressForPlatform = [](cl_platform_id platform, const char* name) {
    return note_extension(next.clGetExtensionFunctionAddressForPlatform(platform, name), name);
  };
}

}  // namespace clpc::layer

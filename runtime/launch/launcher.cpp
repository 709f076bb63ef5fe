#include "launch/launcher.hpp"

#include <algorithm>
#include <limits>

#include "clpc/error.hpp"
#include "loading/trace.hpp"
#include "objects/memory_checks.hpp"
#include "objects/message.hpp"

namespace clpc::detail {
namespace {

using Kind = Argument::Kind;

/// A wait list as the driver takes it, without the empty events.
class NativeEvents {
 public:
  explicit NativeEvents(const WaitList& list) {
    if (list.size() > std::size(few_)) {
      many_.resize(list.size());
    }
    cl_event* events = many_.empty() ? few_ : many_.data();
    for (std::size_t i = 0; i < list.size(); ++i) {
      if (cl_event event = list[i]) {
        events[count_++] = event;
      }
    }
  }

  cl_uint count() const { return count_; }
  const cl_event* data() const {
    if (count_ == 0) {
      return nullptr;
    }
    return many_.empty() ? few_ : many_.data();
  }

 private:
  cl_event few_[64];
  std::vector<cl_event> many_;
  cl_uint count_ = 0;
};

bool is_empty(const Range& range) {
  return std::count(range.global_size(), range.global_size() + 3, 0) != 0;
}

/// Throws if the argument is not fit to pass.
void check_argument(const Argument& argument) {
  const auto memory = [&] { return *static_cast<const cl_mem*>(argument.value); };
  switch (argument.kind) {
    case Kind::foreign_buffer:
      check_buffer(memory(), argument.access);
      break;
    case Kind::foreign_image:
      check_image(memory(), argument.shape, argument.access);
      break;
    case Kind::foreign_pipe:
      check_pipe(memory(), argument.size);
      break;
    case Kind::too_small:
    case Kind::too_large:
      throw_error({argument.kind == Kind::too_small ? "-" : "",
                   *static_cast<const std::uint64_t*>(argument.value), " does not fit its ",
                   argument.size * 8, "-bit type"},
                  CL_INVALID_ARG_VALUE);
    default:
      break;
  }
}

}  // namespace

void Launcher::require() const {
  if (!exists()) {
    throw_error(
        {"the kernel '", kernel_.name, "' does not exist on '", device_.text(CL_DEVICE_NAME),
         "': it is defined under a condition that this device does not meet"},
        CL_INVALID_KERNEL_NAME);
  }
}

Event Launcher::launch(const Launch& launch) {
  require();
  try {
    const std::lock_guard lock{mutex_};
    if (!knows_limits_) {
      ask_limits();
    }
    set_arguments(launch);
    return enqueue(launch);
  } catch (const Error& error) {
    throw_error({"cannot launch the kernel '", kernel_.name, "': ", error.what()}, error.status());
  }
}

/// Comes before any argument is set, since local arguments count into the kernel's local memory.
void Launcher::ask_limits() {
  const auto ask = [&](cl_kernel_work_group_info property, auto& value) {
    api().clGetKernelWorkGroupInfo(native_.get(), device_.device(), property, sizeof value, &value,
                                   nullptr);
  };
  ask(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, limits_.required);
  ask(CL_KERNEL_WORK_GROUP_SIZE, limits_.kernel_max_items);
  ask(CL_KERNEL_LOCAL_MEM_SIZE, own_local_memory_);
  if (limits_.required[0] == 0 && !from_source_) {
    limits_.required = kernel_.required_size;
  }
  const std::vector<std::size_t> sides = device_.max_work_item_sizes();
  limits_.max_sides = {1, 1, 1};
  std::copy_n(sides.begin(), std::min<std::size_t>(sides.size(), 3), limits_.max_sides.begin());
  limits_.device_max_items =
      static_cast<std::size_t>(device_.number(CL_DEVICE_MAX_WORK_GROUP_SIZE));
  max_local_memory_ = device_.number(CL_DEVICE_LOCAL_MEM_SIZE);
  has_svm_ = device_.has_svm();
  is_traced_ = trace::is_on();
  knows_limits_ = true;
}

void Launcher::set_arguments(const Launch& launch) {
  if (launch.argument_count != kernel_.parameter_names.size()) {
    throw_error(
        {"it takes ", kernel_.parameter_names.size(), " arguments, not ", launch.argument_count},
        CL_INVALID_KERNEL_ARGS);
  }
  check_local_memory(launch);
  for (cl_uint i = 0; i < launch.argument_count; ++i) {
    try {
      set_argument(i, launch.arguments[i]);
    } catch (const Error& error) {
      throw_error({"argument '", kernel_.parameter_names[i], "': ", error.what()}, error.status());
    }
  }
}

void Launcher::set_argument(cl_uint index, const Argument& argument) {
  cl_int status = CL_SUCCESS;
  if (argument.kind == Kind::bytes) {
    status = api().clSetKernelArg(native_.get(), index, argument.size, argument.value);
  } else if (argument.kind == Kind::local) {
    // Drivers refuse a size of zero, which is what a size computed from an empty input gives.
    status = api().clSetKernelArg(native_.get(), index, std::max<std::size_t>(argument.size, 1),
                                  nullptr);
  } else if (argument.kind == Kind::svm) {
    if (!has_svm_) {
      throw_error({"the device has no shared virtual memory"}, CL_INVALID_OPERATION);
    }
    status = api().clSetKernelArgSVMPointer(native_.get(), index, argument.value);
  } else {
    check_argument(argument);
    status = api().clSetKernelArg(native_.get(), index, sizeof(cl_mem), argument.value);
  }
  check(status, "set it");
}

/// Not left to the driver: PoCL aborts, or overruns the memory.
void Launcher::check_local_memory(const Launch& launch) const {
  std::uint64_t total = own_local_memory_;
  for (std::size_t i = 0; i < launch.argument_count; ++i) {
    if (launch.arguments[i].kind == Kind::local) {
      total += std::min<std::uint64_t>(launch.arguments[i].size,
                                       std::numeric_limits<std::uint64_t>::max() - total);
    }
  }
  if (total > max_local_memory_) {
    throw_error({"it needs ", total, " bytes of local memory, and the device's limit is ",
                 max_local_memory_},
                CL_OUT_OF_RESOURCES);
  }
}

Event Launcher::enqueue(const Launch& launch) {
  const NativeEvents after{launch.after};
  cl_event event = nullptr;
  if (is_empty(launch.range)) {
    // Whoever waits for this launch must still come after what it would have waited for.
    check(api().clEnqueueMarkerWithWaitList(launch.queue, after.count(), after.data(), &event),
          "enqueue a marker");
    return Event{Handle<cl_event>::adopt(event)};
  }
  const Geometry geometry = plan_geometry(launch.range, kernel_, limits_);
  const WorkSize& local = geometry.local;
  const trace::Moment start = is_traced_ ? trace::now() : 0;
  const cl_int status = api().clEnqueueNDRangeKernel(
      launch.queue, native_.get(), launch.range.dimensions(), launch.range.global_offset(),
      geometry.global.data(), local[0] != 0 ? local.data() : nullptr, after.count(), after.data(),
      &event);
  if (status != CL_SUCCESS) {
    const unsigned dimensions = launch.range.dimensions();
    std::string range = size_text(geometry.global, dimensions);
    if (local[0] != 0) {
      append(range, {" with the local size ", size_text(local, dimensions),
                     " (its limit for this kernel is ", limits_.kernel_max_items, " work-items)"});
    }
    throw_error({"the driver refused the range ", range, ": ", status_text(status)}, status);
  }
  Event done{Handle<cl_event>::adopt(event)};
  if (is_traced_) {
    const unsigned dimensions = launch.range.dimensions();
    trace::launch({kernel_.name, size_text(geometry.global, dimensions),
                   local[0] != 0 ? size_text(local, dimensions) : "the driver's choice",
                   launch.queue, Handle<cl_event>::share(event), start},
                  device_);
  }
  return done;
}

}  // namespace clpc::detail

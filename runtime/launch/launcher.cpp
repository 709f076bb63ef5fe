#include "launch/launcher.hpp"

#include <algorithm>

#include "loading/log.hpp"
#include "loading/trace.hpp"
#include "objects/message.hpp"

namespace clpc::detail {
namespace {

/// A wait list as the driver takes it, without the empty events.
class NativeEvents {
 public:
  explicit NativeEvents(const WaitList& list) {
    if (list.size() > std::size(few_)) {
      many_ = std::make_unique<cl_event[]>(list.size());
    }
    cl_event* events = many_ ? many_.get() : few_;
    for (std::size_t i = 0; i < list.size(); ++i) {
      if (cl_event event = list[i]) {
        events[count_++] = event;
        data_ = events;
      }
    }
  }

  cl_uint count() const { return count_; }
  /// Null if there are none.
  const cl_event* data() const { return data_; }

 private:
  cl_event few_[64];
  std::unique_ptr<cl_event[]> many_;
  const cl_event* data_ = nullptr;
  cl_uint count_ = 0;
};

}  // namespace

void Launcher::require() const {
  if (!exists()) {
    throw_error(
        {"the kernel '", kernel_.name, "' does not exist on '", device_.text(CL_DEVICE_NAME),
         "': it is defined under a condition that this device does not meet"},
        CL_INVALID_KERNEL_NAME);
  }
}

void Launcher::prepare() {
  require();
  if (native_.get() == nullptr) {
    native_ = create_kernel(program_, kernel_.name);
  }
  const auto ask = [&](cl_kernel_work_group_info property, auto& value) {
    api().clGetKernelWorkGroupInfo(native_.get(), device_.device(), property, sizeof value, &value,
                                   nullptr);
  };
  GroupLimits limits;
  ask(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, limits.required);
  ask(CL_KERNEL_WORK_GROUP_SIZE, limits.kernel_max_items);
  // From source, the driver chose the branches, so only it knows the attributes.
  if (limits.required[0] == 0 && origin_ != format::ImageKind::source) {
    limits.required = kernel_.required_size;
  }
  const std::vector<std::size_t> sides = device_.max_work_item_sizes();
  limits.max_sides = {1, 1, 1};
  std::copy_n(sides.begin(), std::min<std::size_t>(sides.size(), 3), limits.max_sides.begin());
  limits.device_max_items = static_cast<std::size_t>(device_.number(CL_DEVICE_MAX_WORK_GROUP_SIZE));
  is_traced_ = trace::is_on();
  watches_local_size_ = origin_ == format::ImageKind::machine_code && limits.required[0] == 0 &&
                        is_logging() && device_.is_pocl();
  arguments_.emplace(kernel_, native_.get(), device_);
  geometry_.emplace(kernel_, limits);
}

Handle<cl_event> Launcher::enqueue_with_extras(const Launch& launch, bool is_empty) {
  const NativeEvents after{launch.after};
  cl_event event = nullptr;
  cl_event* wanted = launch.after.wants_event() || is_traced_ ? &event : nullptr;
  if (is_empty) {
    // Whoever waits for this launch must still come after what it would have waited for.
    check(api().clEnqueueMarkerWithWaitList(launch.queue, after.count(), after.data(), wanted),
          "enqueue a marker");
    return Handle<cl_event>::adopt(event);
  }
  const unsigned dimensions = launch.range.dimensions();
  if (watches_local_size_) {
    report_undeclared_size(dimensions);
  }
  const trace::Moment start = is_traced_ ? trace::now() : 0;
  enqueue(launch, after.count(), after.data(), wanted);
  auto done = Handle<cl_event>::adopt(event);
  if (is_traced_) {
    trace::launch({kernel_.name, size_text(geometry_->global(), dimensions), local_text(dimensions),
                   launch.queue, done, start},
                  device_);
  }
  return done;
}

/// Even from machine code, PoCL compiles a kernel again for a local size that it was not built for.
void Launcher::report_undeclared_size(unsigned dimensions) {
  const auto& declared = kernel_.local_sizes;
  if (std::count(declared.begin(), declared.end(), geometry_->local()) == 0) {
    watches_local_size_ = false;
    log({kernel_.name, ": PoCL may compile at this launch, since its local size (",
         local_text(dimensions), ") was not declared with --local-size"});
  }
}

std::string Launcher::local_text(unsigned dimensions) const {
  const WorkSize& local = geometry_->local();
  return local[0] != 0 ? size_text(local, dimensions) : "the driver's choice";
}

void Launcher::report_refusal(unsigned dimensions, cl_int status) const {
  std::string range = size_text(geometry_->global(), dimensions);
  if (geometry_->local()[0] != 0) {
    append(range,
           {" with the local size ", local_text(dimensions), " (its limit for this kernel is ",
            geometry_->limits().kernel_max_items, " work-items)"});
  }
  throw_error({"the driver refused the range ", range, ": ", status_text(status)}, status);
}

void Launcher::report_failure(const Error& error) const {
  throw_error({"cannot launch the kernel '", kernel_.name, "': ", error.what()}, error.status());
}

}  // namespace clpc::detail

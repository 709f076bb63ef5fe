#include "runtime/launch/launcher.hpp"

#include <algorithm>

#include "base/log.hpp"
#include "clpc/error.hpp"
#include "devices/drivers.hpp"
#include "runtime/launch/kept_samplers.hpp"
#include "runtime/objects/native_events.hpp"
#include "runtime/objects/svm_uses.hpp"
#include "runtime/trace/trace.hpp"

namespace clpc::detail {
namespace {

/// For what a driver does not keep alive until the launch has ended.
void note_uses(const Launch& launch, const Handle<cl_event>& done, bool keeps_samplers) {
  for (std::size_t i = 0; i < launch.argument_count; ++i) {
    const Argument& argument = launch.arguments[i];
    if (argument.kind == Argument::Kind::svm) {
      note_svm_use(argument.value, launch.queue, done);
    } else if (argument.kind == Argument::Kind::sampler && keeps_samplers) {
      keep_sampler(static_cast<cl_sampler>(const_cast<void*>(argument.value)), done);
    }
  }
}

}  // namespace

Launcher::~Launcher() {
  if (arguments_ && keeps_samplers()) {
    release_unused_samplers();
  }
}

void Launcher::require() const {
  if (!exists()) {
    throw Error{"the kernel '" + kernel_.name + "' does not exist on '" + device_.name + "': " +
                    (!loaded_.missing_feature.empty()
                         ? loaded_.missing_feature
                         : "it is defined under a condition that this device does not meet"),
                CL_INVALID_KERNEL_NAME};
  }
}

void Launcher::prepare() {
  const auto ask = [&](cl_kernel_work_group_info property, auto& value) {
    check(api().clGetKernelWorkGroupInfo(native_.get(), device_.native(), property, sizeof value,
                                         &value, nullptr),
          "ask for its work-group size");
  };
  GroupLimits limits;
  ask(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, limits.required);
  ask(CL_KERNEL_WORK_GROUP_SIZE, limits.kernel_max_items);
  // From source, the driver chose the branches, so only it knows the attributes.
  if (limits.required[0] == 0 && loaded_.kind != bundle::ImageKind::source) {
    limits.required = kernel_.required_size;
  }
  for (std::size_t i = 0; i < limits.max_sides.size(); ++i) {
    limits.max_sides[i] = std::max<std::size_t>(device_.limits.work_items_in(i), 1);
  }
  // AMD's driver reports 256 for the device, and up to 1,024 for a kernel that is built for them.
  limits.device_max_items =
      std::max(static_cast<std::size_t>(device_.limits.work_group_size), limits.kernel_max_items);
  is_traced_ = trace::is_on();
  driver_frees_samplers_ = has_quirk(device_, devices::Quirk::frees_samplers_early);
  watches_local_size_ =
      loaded_.kind == bundle::ImageKind::machine_code && limits.required[0] == 0 &&
      has_quirk(device_, devices::Quirk::compiles_at_launch) && base::is_logging();
  watches_constants_ = !kernel_.constant_parameters.empty() && base::is_logging();
  arguments_.emplace(kernel_, native_.get(), device_, is_as_described_);
  geometry_.emplace(kernel_, limits);
}

Handle<cl_event> Launcher::launch(const Launch& launch) {
  const std::lock_guard guard{lock_};
  if (native_.get() == nullptr) {
    require();
    native_ = create_kernel(loaded_.built.program.get(), kernel_.name);
  }
  try {
    if (!geometry_) {
      prepare();
    }
    arguments_->set(launch.arguments, launch.argument_count, launch.context);
    return enqueue(launch);
  } catch (const Error& error) {
    throw Error{"cannot launch the kernel '" + kernel_.name + "': " + error.what(), error.status()};
  }
}

Handle<cl_event> Launcher::enqueue(const Launch& launch) {
  const bool is_empty = !geometry_->plan(launch.range);
  const NativeEvents after{launch.after, launch.queue};
  const bool notes_uses = arguments_->has_seen_svm() || keeps_samplers();
  cl_event event = nullptr;
  cl_event* wanted = launch.after.wants_event() || is_traced_ || notes_uses ? &event : nullptr;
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
  if (watches_constants_) {
    report_oversized_constant(launch);
  }
  const trace::Moment start = is_traced_ ? trace::now() : 0;
  const std::size_t* offset = launch.range.global_offset();
  const WorkSize& local = geometry_->local();
  const cl_int status = api_.clEnqueueNDRangeKernel(
      launch.queue, native_.get(), dimensions,
      (offset[0] | offset[1] | offset[2]) != 0 ? offset : nullptr, geometry_->global().data(),
      local[0] != 0 ? local.data() : nullptr, after.count(), after.data(), wanted);
  if (status != CL_SUCCESS) {
    report_refusal(launch, status);
  }
  auto done = Handle<cl_event>::adopt(event);
  if (notes_uses) {
    note_uses(launch, done, keeps_samplers());
  }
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
    base::log(kernel_.name + ": PoCL may compile at this launch, since its local size (" +
              local_text(dimensions) + ") was not declared with --local-size");
  }
}

std::string Launcher::local_text(unsigned dimensions) const {
  const WorkSize& local = geometry_->local();
  return local[0] != 0 ? size_text(local, dimensions) : "the driver's choice";
}

void Launcher::report_oversized_constant(const Launch& launch) {
  if (const std::string excess = arguments_->oversized_constant(launch.arguments);
      !excess.empty()) {
    watches_constants_ = false;
    base::log(kernel_.name + ": " + excess);
  }
}

void Launcher::report_refusal(const Launch& launch, cl_int status) const {
  const unsigned dimensions = launch.range.dimensions();
  const std::string excess = arguments_->oversized_constant(launch.arguments);
  std::string range = size_text(geometry_->global(), dimensions);
  if (geometry_->local()[0] != 0) {
    range += " with the local size " + local_text(dimensions) + " (its limit for this kernel is " +
             std::to_string(geometry_->limits().kernel_max_items) + " work-items)";
  }
  throw Error{"the driver refused the range " + range + ": " + status_text(status) +
                  (excess.empty() ? "" : "; ") + excess,
              status};
}

}  // namespace clpc::detail

#include "launch/launcher.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

#include "clpc/error.hpp"
#include "loading/log.hpp"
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

bool is_empty(const Range& range) {
  return std::count(range.global_size(), range.global_size() + 3, 0) != 0;
}

constexpr std::uint64_t no_word = 0;

/// A 32-bit value with a mark above it. The kernel keeps such an argument, so it need not be set
/// again. That does not hold for a handle: a new object can have the address of a released one.
std::uint64_t word_in(const Argument& argument) {
  std::uint32_t word = 0;
  if (argument.kind != Kind::bytes || argument.size != sizeof word ||
      sizeof(cl_mem) == sizeof word) {
    return no_word;
  }
  std::memcpy(&word, argument.value, sizeof word);
  return std::uint64_t{1} << 32 | word;
}

bool is_same(const Range& left, const Range& right) {
  if (left.dimensions() != right.dimensions() || left.rounds_up() != right.rounds_up() ||
      (left.local_size() == nullptr) != (right.local_size() == nullptr)) {
    return false;
  }
  std::size_t differences = 0;
  for (int i = 0; i < 3; ++i) {
    differences |= left.global_size()[i] ^ right.global_size()[i];
    differences |= left.global_offset()[i] ^ right.global_offset()[i];
    differences |= left.local_size() != nullptr ? left.local_size()[i] ^ right.local_size()[i] : 0;
  }
  return differences == 0;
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
  if (!exists()) {
    require();
  }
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
    api_.clGetKernelWorkGroupInfo(native_.get(), device_.device(), property, sizeof value, &value,
                                  nullptr);
  };
  ask(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, limits_.required);
  ask(CL_KERNEL_WORK_GROUP_SIZE, limits_.kernel_max_items);
  ask(CL_KERNEL_LOCAL_MEM_SIZE, own_local_memory_);
  // From source, the driver chose the branches, so only it knows the attributes.
  if (limits_.required[0] == 0 && origin_ != format::ImageKind::source) {
    limits_.required = kernel_.required_size;
  }
  const std::vector<std::size_t> sides = device_.max_work_item_sizes();
  limits_.max_sides = {1, 1, 1};
  std::copy_n(sides.begin(), std::min<std::size_t>(sides.size(), 3), limits_.max_sides.begin());
  limits_.device_max_items =
      static_cast<std::size_t>(device_.number(CL_DEVICE_MAX_WORK_GROUP_SIZE));
  max_local_memory_ = device_.number(CL_DEVICE_LOCAL_MEM_SIZE);
  has_svm_ = device_.has_svm();
  words_ = std::make_unique<std::uint64_t[]>(kernel_.parameter_names.size());
  is_traced_ = trace::is_on();
  watches_local_size_ = origin_ == format::ImageKind::machine_code && limits_.required[0] == 0 &&
                        is_logging() &&
                        device_.text(CL_PLATFORM_NAME) == "Portable Computing Language";
  knows_limits_ = true;
}

void Launcher::set_arguments(const Launch& launch) {
  if (launch.argument_count != kernel_.parameter_names.size()) {
    throw_error(
        {"it takes ", kernel_.parameter_names.size(), " arguments, not ", launch.argument_count},
        CL_INVALID_KERNEL_ARGS);
  }
  if (own_local_memory_ > max_local_memory_) {
    check_local_memory(launch);
  }
  for (cl_uint i = 0; i < launch.argument_count; ++i) {
    const Argument& argument = launch.arguments[i];
    const std::uint64_t word = word_in(argument);
    if (word != no_word && word == words_[i]) {
      continue;
    }
    words_[i] = no_word;
    if (argument.kind != Kind::bytes ||
        api_.clSetKernelArg(native_.get(), i, argument.size, argument.value) != CL_SUCCESS) {
      set_with_checks(launch, i);
    }
    words_[i] = word;
  }
}

/// The slower way, for all but plain bytes, and for finding out why those were refused.
void Launcher::set_with_checks(const Launch& launch, cl_uint index) {
  if (launch.arguments[index].kind == Kind::local) {
    check_local_memory(launch);
  }
  try {
    set_argument(index, launch.arguments[index]);
  } catch (const Error& error) {
    throw_error({"argument '", kernel_.parameter_names[index], "': ", error.what()},
                error.status());
  }
}

void Launcher::set_argument(cl_uint index, const Argument& argument) {
  cl_int status = CL_SUCCESS;
  if (argument.kind == Kind::bytes) {
    status = api_.clSetKernelArg(native_.get(), index, argument.size, argument.value);
  } else if (argument.kind == Kind::local) {
    // Drivers refuse a size of zero, which is what a size computed from an empty input gives.
    status =
        api_.clSetKernelArg(native_.get(), index, std::max<std::size_t>(argument.size, 1), nullptr);
  } else if (argument.kind == Kind::svm) {
    if (!has_svm_) {
      throw_error({"the device has no shared virtual memory"}, CL_INVALID_OPERATION);
    }
    status = api_.clSetKernelArgSVMPointer(native_.get(), index, argument.value);
  } else {
    check_argument(argument);
    status = api_.clSetKernelArg(native_.get(), index, sizeof(cl_mem), argument.value);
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

void Launcher::plan(const Range& range) {
  geometry_ = plan_geometry(range, kernel_, limits_);
  planned_range_ = range;
  const std::size_t* offset = range.global_offset();
  has_offset_ = (offset[0] | offset[1] | offset[2]) != 0;
  // Even from machine code, PoCL compiles a kernel again for a local size that it was not built
  // for.
  const auto& declared = kernel_.local_sizes;
  if (watches_local_size_ && std::count(declared.begin(), declared.end(), geometry_.local) == 0) {
    watches_local_size_ = false;
    log({kernel_.name, ": PoCL may compile at this launch, since its local size (",
         local_text(range.dimensions()), ") was not declared with --local-size"});
  }
}

Event Launcher::enqueue(const Launch& launch) {
  cl_event event = nullptr;
  const NativeEvents after{launch.after};
  const Range& range = launch.range;
  if (!planned_range_ || !is_same(range, *planned_range_)) {
    if (is_empty(range)) {
      // Whoever waits for this launch must still come after what it would have waited for.
      check(api_.clEnqueueMarkerWithWaitList(launch.queue, after.count(), after.data(), &event),
            "enqueue a marker");
      return Event{Handle<cl_event>::adopt(event)};
    }
    plan(range);
  }
  const trace::Moment start = is_traced_ ? trace::now() : 0;
  const cl_int status = api_.clEnqueueNDRangeKernel(
      launch.queue, native_.get(), range.dimensions(),
      has_offset_ ? range.global_offset() : nullptr, geometry_.global.data(),
      geometry_.local[0] != 0 ? geometry_.local.data() : nullptr, after.count(), after.data(),
      &event);
  if (status != CL_SUCCESS) {
    report_refusal(range.dimensions(), status);
  }
  Event done{Handle<cl_event>::adopt(event)};
  if (is_traced_) {
    trace::launch(
        {kernel_.name, size_text(geometry_.global, range.dimensions()),
         local_text(range.dimensions()), launch.queue, Handle<cl_event>::share(event), start},
        device_);
  }
  return done;
}

std::string Launcher::local_text(unsigned dimensions) const {
  return geometry_.local[0] != 0 ? size_text(geometry_.local, dimensions) : "the driver's choice";
}

void Launcher::report_refusal(unsigned dimensions, cl_int status) const {
  std::string range = size_text(geometry_.global, dimensions);
  if (geometry_.local[0] != 0) {
    append(range, {" with the local size ", local_text(dimensions),
                   " (its limit for this kernel is ", limits_.kernel_max_items, " work-items)"});
  }
  throw_error({"the driver refused the range ", range, ": ", status_text(status)}, status);
}

}  // namespace clpc::detail

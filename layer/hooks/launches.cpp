// Records each kernel's ranges when they are first seen, since the process may be killed at any
// time. Under replay, it reports those that a driver still has to compile for.
#include "layer/hooks/launches.hpp"

#include <algorithm>
#include <mutex>

#include "devices/drivers.hpp"
#include "layer/hooks/hooks.hpp"
#include "layer/hooks/steps.hpp"
#include "recording/files/folder.hpp"

namespace clpc::layer {
namespace {

using recording::Range;

/// How many ranges the kernel has had with this one. Zero if it is not new, or is past the first
/// that is too many.
std::size_t count_if_new(const std::string& key, const std::string& kernel, const Range& range) {
  static std::mutex& mutex = *new std::mutex;
  static auto& seen = *new std::map<std::string, recording::Ranges>;
  const std::lock_guard lock{mutex};
  std::set<Range>& ranges = seen[key][kernel];
  return ranges.size() <= recording::max_ranges && ranges.insert(range).second ? ranges.size() : 0;
}

void record_range(const std::string& key, const std::string& kernel, const Range& range) try {
  const std::size_t count = count_if_new(key, kernel, range);
  if (count > recording::max_ranges) {
    report({EventKind::warning, key,
            "the kernel '" + kernel + "' has more ranges than the limit of " +
                std::to_string(recording::max_ranges) + ", and the later ones are not recorded"});
  } else if (count != 0) {
    add_range(recording::FolderWriter{settings().record, settings().umask}, key, kernel, range);
  }
} catch (const std::exception& error) {
  report({EventKind::not_written, key, error.what()});
}

void check_prepared(const detail::StoredCode& code, const detail::LiveDevice& device,
                    const std::string& kernel, const Range& range) {
  // Format 1 does not say which launches an image has.
  if (!code.about.given_options &&
      code.about.launches.count(launch_name(kernel, range, device.compute_units)) == 0 &&
      count_if_new(code.key, kernel, range) != 0) {
    report({EventKind::unprepared_launch, code.key, kernel + " " + range.text(), {kernel}});
  }
}

cl_int enqueue_range(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t* offset, const size_t* global, const size_t* local, cl_uint count,
                     const cl_event* after, cl_event* event) {
  const cl_int status = next.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global,
                                                    local, count, after, event);
  if (status == CL_SUCCESS) {
    note_launch(queue, kernel, dimensions, offset, global, local);
  }
  return status;
}

cl_int enqueue_task(cl_command_queue queue, cl_kernel kernel, cl_uint count, const cl_event* after,
                    cl_event* event) {
  const cl_int status = next.clEnqueueTask(queue, kernel, count, after, event);
  if (const size_t one = 1; status == CL_SUCCESS) {
    note_launch(queue, kernel, 1, nullptr, &one, &one);
  }
  return status;
}

}  // namespace

void note_launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                 const size_t* global, const size_t* local) {
  const std::optional<KnownKernel> known = look_up(kernel);
  const auto range = [&] {
    return Range{{global, global + dimensions},
                 {local, local != nullptr ? local + dimensions : local},
                 offset != nullptr && std::count(offset, offset + dimensions, 0) != dimensions};
  };
  if (!known || global == nullptr) {
    return;
  }
  if (!known->served) {
    for (const DriverBuild& build : look_up(known->program).value_or(KnownProgram{}).builds) {
      if (build.is_recorded && range().is_possible()) {
        record_range(build.key, known->name, range());
      }
    }
    return;
  }
  cl_device_id device = known->served->parts[0].code.device;
  if (has_quirk(detail::LiveDevice::of(device), devices::Quirk::compiles_at_launch) &&
      range().is_possible()) {
    next.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id),
                               static_cast<void*>(&device), nullptr);
    if (const Served::Part* part = known->served->part_for(as_listed(device))) {
      check_prepared(part->code, detail::LiveDevice::of(device), known->name, range());
    }
  }
}

void hook_launches(cl_icd_dispatch& table) {
  table.clEnqueueNDRangeKernel = enqueue_range;
  table.clEnqueueTask = enqueue_task;
}

}  // namespace clpc::layer

// Records each kernel's ranges when they are first seen, since the process may be killed at any
// time.
#include <algorithm>
#include <mutex>

#include "layer/hooks/hooks.hpp"
#include "layer/hooks/objects.hpp"
#include "recording/files/folder.hpp"

namespace clpc::layer {
namespace {

bool is_new_range(const std::string& stem, const std::string& kernel, const Range& range) {
  static std::mutex& mutex = *new std::mutex;
  static auto& seen = *new std::map<std::string, Ranges>;
  const std::lock_guard lock{mutex};
  std::set<Range>& ranges = seen[stem][kernel];
  return ranges.size() < max_ranges && ranges.insert(range).second;
}

void note_launch(cl_kernel kernel, const Range& range) {
  const std::optional<KnownKernel> known = look_up(kernel);
  if (!known) {
    return;
  }
  for (const DriverBuild& build : look_up(known->program).value_or(KnownProgram{}).builds) {
    try {
      if (!build.stem.empty() && is_new_range(build.stem, known->name, range)) {
        add_ranges(build.stem, {{known->name, {range}}});
      }
    } catch (const std::exception& error) {
      report({"not recorded", key_in(build.stem), std::string{"a range: "} + error.what()});
    }
  }
}

cl_int enqueue_range(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t* offset, const size_t* global, const size_t* local, cl_uint count,
                     const cl_event* after, cl_event* event) {
  const cl_int status = next.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global,
                                                    local, count, after, event);
  if (status == CL_SUCCESS && global != nullptr) {
    note_launch(kernel,
                {{global, global + dimensions},
                 {local, local != nullptr ? local + dimensions : local},
                 offset != nullptr && std::count(offset, offset + dimensions, 0) != dimensions});
  }
  return status;
}

cl_int enqueue_task(cl_command_queue queue, cl_kernel kernel, cl_uint count, const cl_event* after,
                    cl_event* event) {
  const cl_int status = next.clEnqueueTask(queue, kernel, count, after, event);
  if (status == CL_SUCCESS) {
    note_launch(kernel, {{1}, {1}});
  }
  return status;
}

}  // namespace

void hook_launches(cl_icd_dispatch& table) {
  table.clEnqueueNDRangeKernel = enqueue_range;
  table.clEnqueueTask = enqueue_task;
}

}  // namespace clpc::layer

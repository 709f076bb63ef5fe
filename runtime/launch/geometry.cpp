#include "launch/geometry.hpp"

#include "objects/message.hpp"
#include "opencl/api.hpp"

namespace clpc::detail {
namespace {

[[noreturn]] void refuse(const WorkSize& local, const Range& range, MessageParts problem) {
  throw_error({"the local size ", size_text(local, range.dimensions()), " ", message(problem)},
              CL_INVALID_WORK_GROUP_SIZE);
}

bool divides(const WorkSize& local, const WorkSize& global) {
  for (std::size_t i = 0; i < 3; ++i) {
    // Division is slow, and most sides are powers of two.
    const std::size_t mask = local[i] - 1;
    if (((local[i] & mask) == 0 ? global[i] & mask : global[i] % local[i]) != 0) {
      return false;
    }
  }
  return true;
}

bool has_only(const WorkSize& local, unsigned dimensions) {
  return (dimensions >= 2 || local[1] == 1) && (dimensions >= 3 || local[2] == 1);
}

bool sides_fit(const WorkSize& local, const GroupLimits& limits) {
  for (std::size_t i = 0; i < 3; ++i) {
    if (local[i] == 0 || local[i] > limits.max_sides[i]) {
      return false;
    }
  }
  return true;
}

std::uint64_t items(const WorkSize& local) {
  return std::uint64_t{local[0]} * local[1] * local[2];
}

WorkSize choose_local(const Range& range, const WorkSize& global, const format::Kernel& kernel,
                      const GroupLimits& limits) {
  if (const std::size_t* given = range.local_size()) {
    const WorkSize local{given[0], given[1], given[2]};
    if (local[0] == 0 || local[1] == 0 || local[2] == 0) {
      refuse(local, range, {"is empty"});
    }
    return local;
  }
  if (limits.required[0] != 0) {
    return limits.required;
  }
  for (const WorkSize& local : kernel.local_sizes) {
    if (sides_fit(local, limits) && items(local) <= limits.kernel_max_items &&
        has_only(local, range.dimensions()) && (range.rounds_up() || divides(local, global))) {
      return local;
    }
  }
  return {};
}

void check_local(const WorkSize& local, const Range& range, const GroupLimits& limits) {
  if (limits.required[0] != 0 && local != limits.required) {
    refuse(local, range, {"is not its reqd_work_group_size, ", size_text(limits.required)});
  }
  if (!has_only(local, range.dimensions())) {
    refuse(local, range, {"has more dimensions than the range"});
  }
  if (!sides_fit(local, limits)) {
    refuse(local, range,
           {"is over the device's limit of ", size_text(limits.max_sides, 3), " for each side"});
  }
  if (items(local) > limits.device_max_items) {
    refuse(
        local, range,
        {"has ", items(local), " work-items, and the device's limit is ", limits.device_max_items});
  }
}

}  // namespace

Geometry plan_geometry(const Range& range, const format::Kernel& kernel,
                       const GroupLimits& limits) {
  Geometry geometry;
  geometry.global = {range.global_size()[0], range.global_size()[1], range.global_size()[2]};
  for (unsigned i = range.dimensions(); i < 3; ++i) {
    if (range.global_offset()[i] != 0) {
      throw_error({"the offset has more dimensions than the range"}, CL_INVALID_GLOBAL_OFFSET);
    }
  }
  geometry.local = choose_local(range, geometry.global, kernel, limits);
  if (geometry.local[0] == 0) {
    return geometry;
  }
  check_local(geometry.local, range, limits);
  if (range.rounds_up()) {
    for (std::size_t i = 0; i < 3; ++i) {
      geometry.global[i] +=
          (geometry.local[i] - geometry.global[i] % geometry.local[i]) % geometry.local[i];
      if (geometry.global[i] < range.global_size()[i]) {
        throw_error({"the range is too large to round up"}, CL_INVALID_GLOBAL_WORK_SIZE);
      }
    }
  } else if (!kernel.partial_groups && !divides(geometry.local, geometry.global)) {
    refuse(geometry.local, range,
           {"does not divide the range ", size_text(geometry.global, range.dimensions()),
            "; use round_up() if the kernel checks its bounds"});
  }
  return geometry;
}

std::string size_text(const WorkSize& size, unsigned dimensions) {
  std::string text = message({size[0]});
  for (unsigned i = 1; i < 3; ++i) {
    if (i < dimensions || !has_only(size, i)) {
      append(text, {"x", size[i]});
    }
  }
  return text;
}

}  // namespace clpc::detail

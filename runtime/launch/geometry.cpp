#include "runtime/launch/geometry.hpp"

#include "clpc/error.hpp"
#include "runtime/opencl/api.hpp"

namespace clpc::detail {
namespace {

[[noreturn]] void refuse(const WorkSize& local, const Range& range, const std::string& problem) {
  throw Error{"the local size " + size_text(local, range.dimensions()) + " " + problem,
              CL_INVALID_WORK_GROUP_SIZE};
}

WorkSize size_at(const std::size_t* sides) {
  return {sides[0], sides[1], sides[2]};
}

bool is_empty(const WorkSize& size) {
  return size[0] == 0 || size[1] == 0 || size[2] == 0;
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

}  // namespace

void refuse_null_range() {
  throw Error{"a range needs at least one dimension", CL_INVALID_WORK_DIMENSION};
}

Geometry::Geometry(const bundle::Kernel& kernel, const GroupLimits& limits)
    : kernel_{kernel}, limits_{limits} {
  for (const WorkSize& declared : kernel.local_sizes) {
    if (sides_fit(declared, limits) && items(declared) <= limits.kernel_max_items) {
      choices_.push_back(declared);
    }
  }
  if (limits.required[0] != 0) {
    choices_ = {limits.required};
  }
}

bool Geometry::keeps_local(const Range& range) {
  const std::size_t* wanted = range.local_size();
  if (wanted == nullptr && choices_.empty()) {
    return false;
  }
  if (wanted == nullptr) {
    wanted = choices_[0].data();
  }
  for (std::size_t i = 0; i < 3; ++i) {
    const std::size_t size = range.global_size()[i];
    if (wanted[i] != checked_[i] || wanted[i] == 0 || size == 0 || range.global_offset()[i] != 0 ||
        (wanted[i] != 1 && (i >= range.dimensions() || size % wanted[i] != 0))) {
      return false;
    }
    global_[i] = size;
    local_[i] = wanted[i];
  }
  return true;
}

bool Geometry::plan_anew(const Range& range) {
  const WorkSize extent = size_at(range.global_size());
  if (is_empty(extent)) {
    return false;
  }
  const std::size_t* offset = range.global_offset();
  if ((offset[1] != 0 && range.dimensions() < 2) || (offset[2] != 0 && range.dimensions() < 3)) {
    throw Error{"the offset has more dimensions than the range", CL_INVALID_GLOBAL_OFFSET};
  }
  global_ = extent;
  choose_local(range);
  if (local_[0] != 0 && !is_checked(range)) {
    check_local(range);
    checked_ = local_;
  }
  if (!fit(range)) {
    if (range.rounds_up()) {
      throw Error{"the range is too large to round up", CL_INVALID_GLOBAL_WORK_SIZE};
    }
    if (!kernel_.partial_groups) {
      refuse(local_, range,
             "does not divide the range " + size_text(extent, range.dimensions()) +
                 "; use round_up() if the kernel checks its bounds");
    }
    global_ = extent;
  }
  return true;
}

bool Geometry::is_checked(const Range& range) const {
  return local_[0] == checked_[0] && local_[1] == checked_[1] && local_[2] == checked_[2] &&
         has_only(local_, range.dimensions());
}

bool Geometry::fit(const Range& range) {
  for (unsigned i = 0; i < range.dimensions(); ++i) {
    const std::size_t size = range.global_size()[i];
    const std::size_t rest = local_[i] <= 1 ? 0 : size % local_[i];
    global_[i] = rest == 0 ? size : size + (local_[i] - rest);
    if (rest != 0 && (!range.rounds_up() || global_[i] < size)) {
      return false;
    }
  }
  return true;
}

void Geometry::choose_local(const Range& range) {
  if (const std::size_t* given = range.local_size()) {
    local_ = size_at(given);
    if (is_empty(local_)) {
      refuse(local_, range, "is empty");
    }
    return;
  }
  if (limits_.required[0] != 0) {
    local_ = limits_.required;
    return;
  }
  for (const WorkSize& declared : choices_) {
    if (has_only(declared, range.dimensions())) {
      local_ = declared;
      if (range.rounds_up() || fit(range)) {
        return;
      }
    }
  }
  local_ = {};
}

void Geometry::check_local(const Range& range) const {
  if (limits_.required[0] != 0 && local_ != limits_.required) {
    refuse(local_, range, "is not its reqd_work_group_size, " + size_text(limits_.required));
  }
  if (!has_only(local_, range.dimensions())) {
    refuse(local_, range, "has more dimensions than the range");
  }
  if (!sides_fit(local_, limits_)) {
    refuse(local_, range,
           "is over the device's limit of " + size_text(limits_.max_sides, 3) + " for each side");
  }
  if (items(local_) > limits_.device_max_items) {
    refuse(local_, range,
           "has " + std::to_string(items(local_)) + " work-items, and the device's limit is " +
               std::to_string(limits_.device_max_items));
  }
}

}  // namespace clpc::detail

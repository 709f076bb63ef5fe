// From a `Range` to the sizes that the driver gets.
#pragma once

#include "clpc/range.hpp"
#include "format/contents.hpp"

namespace clpc::detail {

using format::WorkSize;

/// What a kernel and its device allow.
struct GroupLimits {
  /// `reqd_work_group_size`, or zeros.
  WorkSize required{};
  WorkSize max_sides{};
  std::size_t device_max_items = 0;
  /// Only advice: NVIDIA's driver reports 256 for kernels that run with 1024.
  std::size_t kernel_max_items = 0;
};

/// The sizes of one kernel's latest launch. Most launches differ from the last in their extent at
/// most, so the local size is chosen and checked only when that could give another answer.
class Geometry {
 public:
  Geometry(const format::Kernel& kernel, const GroupLimits& limits)
      : kernel_{kernel}, limits_{limits} {}

  /// False for an empty range. Throws, with the value and the limit, if the device cannot take the
  /// local size.
  bool plan(const Range& range) { return (is_settled_for(range) && fit(range)) || replan(range); }

  const WorkSize& global() const { return global_; }
  /// Zeros leave the choice to the driver.
  const WorkSize& local() const { return local_; }
  const GroupLimits& limits() const { return limits_; }

 private:
  /// All that decides the local size, apart from the extent and a size that is given. Never zero.
  static unsigned form_of(const Range& range) {
    return range.dimensions() | (range.local_size() != nullptr ? 4 : 0) |
           (range.rounds_up() ? 8 : 0);
  }

  static bool has_stray_offset(const Range& range) {
    const std::size_t* offset = range.global_offset();
    return (offset[1] != 0 && range.dimensions() < 2) || (offset[2] != 0 && range.dimensions() < 3);
  }

  bool is_settled_for(const Range& range) const {
    const std::size_t* given = range.local_size();
    return form_of(range) == settled_form_ && !has_stray_offset(range) &&
           (given == nullptr ||
            (given[0] == local_[0] && given[1] == local_[1] && given[2] == local_[2]));
  }

  /// Sets the global size, if the range is whole work-groups or may be rounded up to them.
  bool fit(const Range& range) {
    for (unsigned i = 0; i < range.dimensions(); ++i) {
      const std::size_t size = range.global_size()[i];
      const std::size_t side = local_[i];
      // Division is slow, and most sides are powers of two.
      const std::size_t rest = side <= 1                  ? 0
                               : (side & (side - 1)) == 0 ? size & (side - 1)
                                                          : size % side;
      global_[i] = rest == 0 ? size : size + (side - rest);
      if (size == 0 || (rest != 0 && (!range.rounds_up() || global_[i] < size))) {
        return false;
      }
    }
    return true;
  }

  [[gnu::cold]] bool replan(const Range& range);
  /// Gives whether every range of this form that fits would get the same.
  bool choose_local(const Range& range);
  void check_local(const Range& range) const;

  const format::Kernel& kernel_;
  GroupLimits limits_;
  /// Zero if the next range needs a choice of its own.
  unsigned settled_form_ = 0;
  WorkSize global_{};
  WorkSize local_{};
};

/// "16x16", with as many sides as matter and at least `dimensions`.
std::string size_text(const WorkSize& size, unsigned dimensions = 1);

}  // namespace clpc::detail

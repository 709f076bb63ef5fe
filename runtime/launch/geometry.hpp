// From a `Range` to the sizes that the driver gets.
#pragma once

#include "bundle/contents.hpp"
#include "clpc/range.hpp"

namespace clpc::detail {

using bundle::size_text;
using bundle::WorkSize;

/// What a kernel and its device allow.
struct GroupLimits {
  /// `reqd_work_group_size`, or zeros.
  WorkSize required{};
  WorkSize max_sides{};
  std::size_t device_max_items = 0;
  /// Only advice: NVIDIA's driver reports 256 for kernels that run with 1024.
  std::size_t kernel_max_items = 0;
};

/// The sizes of one kernel's latest launch.
class Geometry {
 public:
  Geometry(const bundle::Kernel& kernel, const GroupLimits& limits);

  /// False for an empty range. Throws, with the value and the limit, if the device cannot take the
  /// local size.
  bool plan(const Range& range) { return keeps_local(range) || plan_anew(range); }

  const WorkSize& global() const { return global_; }
  /// Zeros leave the choice to the driver.
  const WorkSize& local() const { return local_; }
  const GroupLimits& limits() const { return limits_; }

 private:
  /// Most launches take the local size that the one before them took.
  bool keeps_local(const Range& range);
  bool plan_anew(const Range& range);
  /// Sets the global size, if the range is whole work-groups or may be rounded up to them.
  bool fit(const Range& range);
  void choose_local(const Range& range);
  bool is_checked(const Range& range) const;
  void check_local(const Range& range) const;

  const bundle::Kernel& kernel_;
  GroupLimits limits_;
  /// The declared sizes that the kernel and its device allow, or only the required one.
  std::vector<WorkSize> choices_;
  WorkSize global_{};
  WorkSize local_{};
  /// The latest local size that was within the limits.
  WorkSize checked_{};
};

}  // namespace clpc::detail

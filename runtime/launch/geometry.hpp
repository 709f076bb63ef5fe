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

struct Geometry {
  WorkSize global{};
  /// Zeros leave the choice to the driver.
  WorkSize local{};
};

/// Throws, with the value and the limit, if the device cannot take the local size.
Geometry plan_geometry(const Range& range, const format::Kernel& kernel, const GroupLimits& limits);

/// "16x16", with as many sides as matter and at least `dimensions`.
std::string size_text(const WorkSize& size, unsigned dimensions = 1);

}  // namespace clpc::detail

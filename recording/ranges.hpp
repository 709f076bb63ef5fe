// The sizes with which kernels were launched.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

namespace clpc::recording {

/// For one kernel, in one process.
inline constexpr std::size_t max_ranges = 256;

struct Range {
  std::vector<std::uint64_t> global;
  /// Empty if the driver chose.
  std::vector<std::uint64_t> local;
  bool has_offset = false;

  bool operator<(const Range& other) const {
    return std::tie(global, local, has_offset) <
           std::tie(other.global, other.local, other.has_offset);
  }

  bool is_possible() const;
  /// PoCL has other code for a range whose sides all fit 16 bits.
  bool is_small() const;
  /// "64x64 in groups of 8x8"
  std::string text() const;
};

/// By kernel.
using Ranges = std::map<std::string, std::set<Range>>;

/// Launches of one name need the same code from a driver that compiles at launches. Its choice of a
/// local size depends on the range and on the number of cores.
std::string launch_name(const std::string& kernel, const Range& range, std::uint64_t compute_units);

}  // namespace clpc::recording

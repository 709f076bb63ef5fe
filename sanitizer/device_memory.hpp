// The three buffers that the layer and an instrumented kernel share. The kernel's side of these
// structs is in compiler/instrumenting/device_library.hpp.
#pragma once

#include <cstdint>

namespace clpc::sanitizer {

/// The first buffer starts with this, and then has an `Extent` for each object and the marks of
/// local memory.
struct Header {
  /// The kernel sets these two.
  std::uint64_t has_records = 0;
  std::uint64_t groups = 0;
  /// This many work-groups get a slot: tables in the third buffer, and marks for their local
  /// memory.
  std::uint64_t slots = 0;
  std::uint64_t marks_per_slot = 0;
};

inline constexpr std::uint64_t untracked = ~std::uint64_t{0};

struct Extent {
  std::uint64_t size = 0;
  std::uint64_t is_read_only = 0;
  /// For races, each `Plan::race_unit` bytes have an address, and this is the first. Objects that
  /// overlap have addresses that do, and all are below `address_limit`.
  std::uint64_t address = untracked;
  /// A mark is a byte that is not 0 once the object's byte has been written. This is where they
  /// start: in the first buffer for the first slot's local memory, and else in the parameter's
  /// buffer of marks.
  std::uint64_t marks = untracked;
  std::uint64_t is_local = 0;
};

inline constexpr std::uint64_t address_limit = std::uint64_t{1} << 38;

/// The second buffer has one for each site, which tells of the first time that its check failed.
struct Record {
  std::uint32_t count = 0;
  std::uint32_t object = 0;
  std::int64_t offset = 0;
  /// The access's size, or for a race the other work-item's linear local id plus 1.
  std::uint64_t detail = 0;
  std::uint64_t work_item[3] = {};
};

inline constexpr std::uint64_t several_work_items = 0x3fff;

/// A slot has two tables of this many cells: who last wrote an address, and who read it.
inline constexpr std::uint64_t race_cells = 1 << 15;
inline constexpr std::uint64_t race_tables_size = 2 * race_cells * sizeof(std::uint64_t);

}  // namespace clpc::sanitizer

// The functions that instrumented code calls. sanitizer/device_memory.hpp describes the structs.
#pragma once

namespace clpc::compiler::instrumenting {

/// The bits of `clpc_track`'s `how`. Above them is the logarithm of how many bytes share a cell.
namespace how {
inline constexpr unsigned writes = 1;
/// An atomic access, or a volatile read.
inline constexpr unsigned is_atomic = 2;
inline constexpr unsigned needs_value = 4;
inline constexpr unsigned first_free_bit = 3;
}  // namespace how

inline constexpr const char* device_library = R"(
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define UNTRACKED (~0UL)
#define CELL_BITS 15
#define SEVERAL 0x3fffU
enum { WRITES = 1, IS_ATOMIC = 2, NEEDS_VALUE = 4 };

typedef struct { ulong size, is_read_only, address, marks, is_local; } Extent;
typedef struct { ulong has_records, groups, slots, marks_per_slot; } Header;
typedef struct { uint count, object; long offset; ulong detail, work_item[3]; } Record;

ulong clpc_local_id(void) {
  return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) +
         get_local_id(0);
}

ulong clpc_local_size(void) { return get_local_size(0) * get_local_size(1) * get_local_size(2); }

__attribute__((noinline)) void clpc_report(global Header* header, global Record* records, uint site,
                                           uint object, long offset, ulong detail) {
  global Record* record = records + site;
  if (atomic_inc(&record->count) == 0) {
    header->has_records = 1;
    record->object = object;
    record->offset = offset;
    record->detail = detail;
    record->work_item[0] = get_global_id(0);
    record->work_item[1] = get_global_id(1);
    record->work_item[2] = get_global_id(2);
  }
}

// This work-group's slot. The groups that have one are evenly spread, and the first and
// the last are among them.
ulong clpc_find_slot(global Header* header) {
  const ulong groups = get_num_groups(0) * get_num_groups(1) * get_num_groups(2);
  const ulong group =
      (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0);
  if (group == 0 && clpc_local_id() == 0) {
    header->groups = groups;
  }
  const ulong last_slot = min(header->slots, groups) - 1;
  const ulong step = (groups - 1) / max(last_slot, 1UL);
  const ulong slot = group == groups - 1 ? last_slot : group / max(step, 1UL);
  const bool has_one = group == groups - 1 || (slot * step == group && slot < last_slot);
  return has_one ? slot : UNTRACKED;
}

// A cell has 23 bits of the address, which with its index give the whole; 16 bits that count the
// barriers so far; 14 of the work-item; 1 for IS_ATOMIC; and 10 of a digest of the value written.
static uint item_of(ulong cell) { return (uint)(cell >> 11) & SEVERAL; }
static bool is_concurrent(ulong cell, ulong own) { return cell >> 25 == own >> 25 && cell != 0; }
static bool are_atomic(ulong cell, ulong own) { return (cell & own & 1 << 10) != 0; }

static uint rival_in(ulong cell, ulong own) {
  const bool races = is_concurrent(cell, own) && item_of(cell) != item_of(own) && !are_atomic(cell, own);
  return races ? item_of(cell) : 0;
}

// Each side first leaves its own trace and then looks for the other's, so one of the two finds it.
static uint rival_of_write(volatile global ulong* written, volatile global ulong* read, ulong own) {
  const ulong earlier = atom_xchg(written, own);
  const bool is_same_value = ((earlier ^ own) & 0x7ff) == 0;
  return max(is_same_value ? 0 : rival_in(earlier, own), rival_in(*read, own));
}

static uint rival_of_read(volatile global ulong* written, volatile global ulong* read, ulong own) {
  const ulong earlier = atom_xchg(read, own);
  if (is_concurrent(earlier, own) && item_of(earlier) != item_of(own)) {
    atom_xchg(read, own | SEVERAL << 11);
  }
  return rival_in(*written, own);
}

static uint find_rival(global ulong* cells, ulong address, ulong units, uint how, uint barriers,
                       ulong value) {
  const ulong who = (clpc_local_id() + 1) << 11 | ((how & IS_ATOMIC) != 0 ? 1 << 10 : 0) |
                    value * 0x9e3779b97f4a7c15UL >> 54;
  uint rival = 0;
  for (ulong unit = address; unit < address + units; ++unit) {
    const ulong high = unit >> CELL_BITS;
    global ulong* written = cells + ((unit + high * 0x4f1b) & ((1 << CELL_BITS) - 1));
    global ulong* read = written + (1 << CELL_BITS);
    const ulong own = (high << 16 | barriers) << 25 | who;
    rival = max(rival, (how & WRITES) != 0 ? rival_of_write(written, read, own)
                                           : rival_of_read(written, read, own));
  }
  return rival;
}

// Gives whether any of the bytes had been written. Padding is often copied, and never written.
static bool update_marks(volatile global uchar* marks, ulong size, uint how) {
  uint any_written = size == 0;
  for (ulong i = 0; i < size; ++i) {
    any_written |= marks[i];
    if ((how & WRITES) != 0) {
      marks[i] = 1;
    }
  }
  return any_written != 0;
}

__attribute__((noinline)) void clpc_track(global Header* header, global Record* records,
    global ulong* tables, ulong slot, global uchar* buffer_marks, uint race_site, uint unwritten_site,
    uint object, long offset, ulong size, uint how, uint local_barriers, uint global_barriers,
    ulong value) {
  global const Extent* extent = (global const Extent*)(header + 1) + object;
  const bool is_local = extent->is_local != 0;
  const uint barriers = is_local ? local_barriers : global_barriers;
  if (slot != UNTRACKED && extent->address != UNTRACKED && barriers <= 0xffff) {
    const uint shift = how >> 3;
    const uint rival = find_rival(tables + (slot << (CELL_BITS + 1)), extent->address + (offset >> shift),
                                  size >> shift, how, barriers, value);
    if (rival != 0) {
      clpc_report(header, records, race_site, object, offset, rival);
    }
  }
  if (extent->marks != UNTRACKED && (slot != UNTRACKED || !is_local)) {
    global uchar* marks = is_local ? (global uchar*)header + slot * header->marks_per_slot : buffer_marks;
    if (!update_marks(marks + extent->marks + offset, size, how) && (how & NEEDS_VALUE) != 0) {
      clpc_report(header, records, unwritten_site, object, offset, size);
    }
  }
}

__attribute__((always_inline)) void clpc_start_voting(local uint* votes) {
  if (clpc_local_id() == 0) {
    votes[0] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

// Gives the whole group the highest vote. With three places, one can be cleared while nobody uses it.
__attribute__((always_inline)) uint clpc_vote(volatile local uint* votes, uint place, uint vote) {
  atomic_max(votes + place, vote);
  if (clpc_local_id() == 0) {
    votes[(place + 1) % 3] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  return votes[place];
}
)";

}  // namespace clpc::compiler::instrumenting

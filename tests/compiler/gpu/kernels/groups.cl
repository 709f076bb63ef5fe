// Each work-group and sub-group function, against a loop over what the other work-items hold. Each
// work-item writes the line of a case that is wrong, or 0.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define IS(found, wanted) if ((found) != (wanted)) wrong = __LINE__;
#define ADD(a, b) ((a) + (b))

// Small, so that sums are exact in every type. Half of them are negative.
int number_of(uint item) { return (int)((item + get_group_id(0)) * 2654435761u >> 16) % 7 - 3; }
#define OF(T, item) (T)((T)number_of(item) * (T)(sizeof(T) == 8 ? 0x100000001 : 1))

// The group has the `size` work-items from `first` on.
#define OPERATION(GROUP, T, NAME, JOIN, identity) {                       \
    T all = identity, before = identity;                                  \
    for (uint i = first; i < first + size; ++i) {                         \
      before = i == item ? all : before;                                  \
      all = JOIN(all, OF(T, i));                                          \
    }                                                                     \
    IS(GROUP##_reduce_##NAME(OF(T, item)), all)                           \
    IS(GROUP##_scan_exclusive_##NAME(OF(T, item)), before)                \
    IS(GROUP##_scan_inclusive_##NAME(OF(T, item)), (T)JOIN(before, OF(T, item))) }
#define OPERATIONS(GROUP, T, least, most) \
  OPERATION(GROUP, T, add, ADD, 0) OPERATION(GROUP, T, min, min, most) OPERATION(GROUP, T, max, max, least)

kernel void work_groups(global int* out) {
  const uint item = get_local_linear_id(), first = 0;
  const uint size = get_local_size(0) * get_local_size(1) * get_local_size(2);
  int wrong = 0;
  OPERATIONS(work_group, int, INT_MIN, INT_MAX)
  OPERATIONS(work_group, uint, 0, UINT_MAX)
  OPERATIONS(work_group, long, LONG_MIN, LONG_MAX)
  OPERATIONS(work_group, ulong, 0, ULONG_MAX)
  OPERATIONS(work_group, half, -INFINITY, INFINITY)
  OPERATIONS(work_group, float, -INFINITY, INFINITY)
  OPERATIONS(work_group, double, -INFINITY, INFINITY)
  IS(work_group_broadcast(OF(long, item), get_local_size(0) - 1, get_local_size(1) - 1, get_local_size(2) - 1), OF(long, size - 1))
  IS(work_group_any(4 * (item == size - 1)) != 0, 1) IS(work_group_any(0), 0)
  IS(work_group_all(item != size - 1), 0) IS(work_group_all(1 << item % 8) != 0, 1)
  out[get_global_linear_id()] = wrong;
}

__attribute__((noinline)) int check_sub_groups(local uint* shared) {
  const uint item = get_local_linear_id(), id = get_sub_group_local_id(), first = item - id;
  const uint size = get_sub_group_size(), width = get_max_sub_group_size();
  int wrong = 0;
  OPERATIONS(sub_group, char, CHAR_MIN, CHAR_MAX)
  OPERATIONS(sub_group, ushort, 0, USHRT_MAX)
  OPERATIONS(sub_group, int, INT_MIN, INT_MAX)
  OPERATIONS(sub_group, ulong, 0, ULONG_MAX)
  OPERATIONS(sub_group, half, -INFINITY, INFINITY)
  OPERATIONS(sub_group, float, -INFINITY, INFINITY)
  OPERATIONS(sub_group, double, -INFINITY, INFINITY)
  IS(work_group_scan_inclusive_add(id == 0 ? 1 : 0), get_sub_group_id() + 1)
  IS(work_group_reduce_add(id == 0 ? 1 : 0), get_num_sub_groups())
  IS(sub_group_any(4 * (id == size - 1)) != 0, 1) IS(sub_group_all(id != size - 1), 0)
  IS(sub_group_broadcast((short3)(1, 2, item), size - 1).z, first + size - 1)
  IS(sub_group_shuffle(OF(double, item), size - 1 - id), OF(double, first + size - 1 - id))
  shared[item] = item;
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  IS(shared[first + (id + 1) % size], first + (id + 1) % size)
  if (size == width) {
    const uint up = sub_group_shuffle_up(item, 2), down = sub_group_shuffle_down(item, 3);
    IS(id >= 2 ? up : item - 2, item - 2) IS(id + 3 < size ? down : item + 3, item + 3)
    IS(sub_group_rotate(item, -1), first + (id + size - 1) % size)
    IS(sub_group_clustered_rotate(item, 3, 4), first + (id & ~3) + (id + 3) % 4)
    IS(intel_sub_group_shuffle_down(item, item + size, 3), item + 3)
    IS(intel_sub_group_shuffle_up(item - size, item, 3), item - 3)
    if (id % 2 == 1) {
      IS(sub_group_shuffle_xor(item, 2), first + (id ^ 2))
    }
  }
  return wrong;
}

kernel void sub_groups(global int* out) {
  local uint shared[256];
  out[get_global_linear_id()] = check_sub_groups(shared);
}

__attribute__((intel_reqd_sub_group_size(8))) kernel void sub_groups_of_eight(global int* out) {
  local uint shared[256];
  int wrong = check_sub_groups(shared);
  IS(get_max_sub_group_size(), 8)
  out[get_global_linear_id()] = wrong;
}

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

// 256 work-items in groups of 64 contend for nine zeros.
kernel void contend(global long* out) {
  local long sum;
  const long id = get_global_id(0);
  if (get_local_id(0) == 0) {
    sum = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  atom_add(&sum, id << 32);
  atom_inc(out + 1);
  atom_sub(out + 2, 1L << 33);
  atom_min(out + 3, -id << 32);
  atom_max((global ulong*)out + 4, (ulong)(id - 255));
  atom_or(out + 5, 1L << id % 48);
  atom_xor(out + 6, (id + 1) << 32);
  for (long seen = 0, old; (old = atom_cmpxchg(out + 7, seen, seen + (1L << 40))) != seen;) {
    seen = old;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) {
    atom_add(out, sum);
  }
#if __OPENCL_C_VERSION__ == 200
  atomic_fetch_add_explicit((global atomic_long*)out + 8, 3, memory_order_acq_rel);
  long never = -1;
  atomic_compare_exchange_strong_explicit((global atomic_long*)out + 8, &never, 0, memory_order_relaxed,
                                          memory_order_relaxed);
#endif
}

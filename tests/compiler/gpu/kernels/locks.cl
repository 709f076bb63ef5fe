// Adds to plain variables under locks: first within each work-group, and then across them.
#define LOCKED(lock, scope, statement)                                         \
  for (bool done = false; !done;) {                                            \
    if (atomic_exchange_explicit(lock, 1, memory_order_acquire, scope) == 0) { \
      statement;                                                               \
      atomic_store_explicit(lock, 0, memory_order_release, scope);             \
      done = true;                                                             \
    }                                                                          \
  }

kernel void count(global int* total, global atomic_int* total_lock) {
  local int part;
  local atomic_int part_lock;
  if (get_local_id(0) == 0) {
    part = 0;
    atomic_init(&part_lock, 0);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) % 32 == 0) {
    LOCKED(&part_lock, memory_scope_work_group, part += 1)
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) {
    for (int i = 0; i < part; ++i) {
      LOCKED(total_lock, memory_scope_device, *total += 1)
    }
  }
}

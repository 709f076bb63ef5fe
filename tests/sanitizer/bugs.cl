// Each kernel has one bug, which -DMENDED takes out. A comment "finds:" names what the sanitizer must
// report in that kernel, on that line or on another that says the same. "may find:" is what can
// follow from the bug.
//
// They run as 64 work-items in groups of 16. `out` has 64 elements that nothing has written, `in`
// has 0 to 63 and is read-only, `tile` has 16, and `n` is 64.
#ifdef MENDED
#define BUG(wrong, right) right
#else
#define BUG(wrong, right) wrong
#endif
#define KERNEL(name) kernel void name(global int* out, global int* in, local int* tile, int n)
#define id ((int)get_global_id(0))
#define own ((int)get_local_id(0))
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)

constant int primes[4] = {2, 3, 5, 7};
typedef struct { int a, b, c, d; } Four;
typedef struct { global int* data; int size; } View;

int element(global const int* from, int index) {
  return from[index];  // finds: out-of-bounds in in_a_function
}

KERNEL(write_past_the_end) {
  out[id + BUG(1, 0)] = 1;  // finds: out-of-bounds
}
KERNEL(read_before_the_start) {
  out[id] = in[BUG(id - 1, max(id - 1, 0))];  // finds: out-of-bounds
}
KERNEL(loop_one_too_far) {
  int sum = 0;
  for (int i = 0; BUG(i <= n, i < n); ++i) sum += in[i];  // finds: out-of-bounds
  out[id] = sum;
}
KERNEL(far_away) {
  out[id * BUG(100000000L, 1)] = 1;  // finds: out-of-bounds
}
KERNEL(walking_pointer) {
  int sum = 0;
  for (global int* at = in + id; at < in + n + BUG(8, 0); at += 8) sum += *at;  // finds: out-of-bounds
  out[id] = sum;
}
KERNEL(either_of_two_arrays) {
  int few[2] = {1, 2}, many[8] = {0};
  int* chosen = id % 2 == BUG(1, 2) ? few : many;
  out[id] = chosen[own % 8];  // finds: out-of-bounds
}
KERNEL(in_a_function) {
  out[id] = element(in, id * BUG(2, 1));
}
KERNEL(pointer_in_a_struct) {
  View views[2] = {{in + 1, n}, {in + 2, n}};
  out[id] = views[id % 2].data[BUG(id, id / 2)];  // finds: out-of-bounds
}
KERNEL(local_argument) {
  tile[BUG(id, own)] = 1;  // finds: out-of-bounds
  out[id] = 0;
}
KERNEL(into_the_next_local_array) {
  local int first[16], second[16];
  first[own] = second[own] = own;
  SYNC;
  out[id] = first[BUG(own + 1, (own + 1) % 16)] + second[0];  // finds: out-of-bounds
}
KERNEL(private_array) {
  int values[4] = {0};
  values[BUG(own, own % 4)] = 1;  // finds: out-of-bounds
  out[id] = values[1];
}
KERNEL(constant_index) {
  int values[4] = {1, 2, 3, 4};
  out[id] = values[BUG(4, 3)];  // finds: out-of-bounds
}
KERNEL(constant_table) {
  out[id] = primes[own % BUG(5, 4)];  // finds: out-of-bounds
}
KERNEL(vector_load) {
  out[id] = vload4(BUG(id, own), in).w;  // finds: out-of-bounds
}
KERNEL(vector_store_across_the_end) {
  if (id <= BUG(21, 20)) vstore3((int3)1, id, out);  // finds: out-of-bounds
}
KERNEL(half_store) {
  vstore_half2((float2)1, id + BUG(1, 0), (global half*)out);  // finds: out-of-bounds
}
KERNEL(atomic_bin) {
  tile[own] = 0;
  SYNC;
  atomic_inc(&tile[in[id] / BUG(3, 4)]);  // finds: out-of-bounds
}
KERNEL(copy_too_much) {
  event_t done = async_work_group_copy(tile, in, BUG(17, 16), 0);  // finds: out-of-bounds
  wait_group_events(1, &done);
  out[id] = tile[own];
}
KERNEL(copy_with_a_long_stride) {
  event_t done = async_work_group_strided_copy(tile, in, 16, BUG(5, 4), 0);  // finds: out-of-bounds
  wait_group_events(1, &done);
  out[id] = tile[0];
}
KERNEL(struct_copy) {
  if (id < BUG(17, 16)) ((global Four*)out)[id] = ((global Four*)in)[own];  // finds: out-of-bounds
}
KERNEL(second_result) {
  frexp((float)id, out + id + BUG(1, 0));  // finds: out-of-bounds
}
KERNEL(null_pointer) {
  global int* chosen = id == BUG(7, 64) ? 0 : out + id;
  *chosen = 1;  // finds: out-of-bounds
}

KERNEL(vector_at_an_odd_element) {
  const int4 four = BUG(*(global int4*)(in + own), vload4(0, in + own));  // finds: misaligned
  out[id] = four.x + four.w;
}
KERNEL(word_among_bytes) {
  out[id] = *(global int*)((global char*)in + own * BUG(3, 4));  // finds: misaligned
}
KERNEL(long_in_local_memory) {
  local long pair[2];
  local long* second = (local long*)((local int*)pair + BUG(1, 2));
  if (own == 0) *second = 1;  // finds: misaligned
}

KERNEL(write_to_a_read_only_buffer) {
  BUG(in, out)[id] = 1;  // finds: wrong-argument
}

KERNEL(no_barrier_before_the_read) {
  tile[own] = id;  // finds: data-race
  BUG(, SYNC);
  out[id] = tile[15 - own];  // finds: data-race; may find: uninitialized
}
KERNEL(no_barrier_before_the_next_write) {
  int sum = 0;
  for (int i = 0; i < n / 16; ++i) {
    tile[own] = in[i * 16 + own];  // finds: data-race
    SYNC;
    sum += tile[(own + 1) % 16];  // finds: data-race
    BUG(, SYNC);
  }
  out[id] = sum;
}
KERNEL(reduction_in_lockstep) {
  tile[own] = in[id];
  SYNC;
  for (int step = 8; step > 0; step /= 2) {
    if (own < step) tile[own] += tile[own + step];  // finds: data-race
    BUG(, SYNC);
  }
  if (own == 0) out[get_group_id(0)] = tile[0];
}
KERNEL(sum_without_atomics) {
  tile[own] = 0;
  SYNC;
  BUG(tile[0] += id, atomic_add(tile, id));  // finds: data-race
}
KERNEL(each_writes_its_own_value) {
  out[get_group_id(0)] = BUG(id, n);  // finds: data-race
}
KERNEL(wrong_fence) {
  out[id] = id;  // finds: data-race
  barrier(BUG(CLK_LOCAL_MEM_FENCE, CLK_GLOBAL_MEM_FENCE));
  tile[own] = out[id ^ 1];  // finds: data-race
}
KERNEL(overlapping_bytes) {
  vstore2((uchar2)id, 0, (global uchar*)out + id * BUG(1, 2));  // finds: data-race
}
KERNEL(copy_not_waited_for) {
  event_t done = async_work_group_copy(tile, in, 16, 0);  // finds: data-race
  BUG(, wait_group_events(1, &done));
  out[id] = tile[15 - own];  // finds: data-race; may find: uninitialized
  BUG(wait_group_events(1, &done), );
}

KERNEL(barrier_under_a_condition) {
  if (BUG(own, n - 60) < 8) SYNC;  // finds: divergent-barrier
  SYNC;
  out[id] = 1;
}
KERNEL(early_return) {
  if (id >= n - BUG(4, 16)) return;
  SYNC;  // finds: divergent-barrier
  out[id] = 1;
}
KERNEL(loop_of_another_length) {
  int sum = 0;
  for (int i = BUG(own, 0); i < 20; i += 16) {
    SYNC;  // finds: divergent-barrier
    sum += i;
  }
  out[id] = sum;
}
KERNEL(one_in_each_branch) {
  if (BUG(id, get_group_id(0)) % 2 == 0) {
    SYNC;  // finds: divergent-barrier
    out[id] = 1;
  } else {
    SYNC;  // finds: divergent-barrier
    out[id] = 2;
  }
}
KERNEL(skipped_in_some_rounds) {
  int sum = 0;
  for (int i = 0; i < n / 16; ++i) {
    if (BUG(own, 1) == i) continue;
    SYNC;  // finds: divergent-barrier
    sum += in[i];
  }
  out[id] = sum;
}

KERNEL(half_of_the_tile) {
  if (own < BUG(8, 16)) tile[own] = id;
  SYNC;
  out[id] = tile[15 - own];  // finds: uninitialized
}
KERNEL(counter_never_cleared) {
  local int count;
  if (own == BUG(16, 0)) count = 0;
  SYNC;
  atomic_inc(&count);  // finds: uninitialized
}
KERNEL(adds_to_a_new_buffer) {
  BUG(, out[id] = 0);
  out[id] += 1;  // finds: uninitialized
}
KERNEL(one_component_of_four) {
  global int4* fours = (global int4*)out;
  if (id >= 16) return;
  fours[id].x = id;
  fours[id].y = BUG(fours[id].z, fours[id].x);  // finds: uninitialized
}

KERNEL(quotient) {
  out[id] = n / (in[id] + BUG(0, 1));  // finds: division-by-zero
}
KERNEL(remainder_of_longs) {
  out[id] = (ulong)id % (n - BUG(64, 60));  // finds: division-by-zero
}
KERNEL(one_lane) {
  out[id] = ((int4)n / (int4)(1, 2, own + BUG(0, 1), 4)).z;  // finds: division-by-zero
}

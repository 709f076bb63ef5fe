#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

/// Each work-group adds up its share of the products of `x` and `y`, into one element of `sums`.
__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void partial_dots(uint count, global const T* x, global const T* y, global T* sums) {
  local T partial[GROUP];
  const uint own = get_local_id(0);
  T sum = 0;
  for (size_t i = get_global_id(0); i < count; i += get_global_size(0)) {
    sum += x[i] * y[i];
  }
  partial[own] = sum;
  for (uint step = GROUP / 2; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (own < step) {
      partial[own] += partial[own + step];
    }
  }
  if (own == 0) {
    sums[get_group_id(0)] = partial[0];
  }
}

// Each work-group writes one partial sum. The local size is a power of two, and `scratch` has an
// element for each work-item.
kernel void sum(global const uint* values, uint count, local uint* scratch, global uint* sums) {
  const uint id = get_local_id(0);
  uint own = 0;
  for (size_t i = get_global_id(0); i < count; i += get_global_size(0)) {
    own += values[i];
  }
  scratch[id] = own;
  for (uint stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < stride) {
      scratch[id] += scratch[id + stride];
    }
  }
  if (id == 0) {
    sums[get_group_id(0)] = scratch[0];
  }
}

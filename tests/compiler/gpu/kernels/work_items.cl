// Each work-item that lies on a sampled place writes what it knows of itself.
kernel void describe(global ulong* out, uint4 place, uint zero) {
  for (uint d = 0; d < 3; ++d) {
    if (get_global_id(d) - get_global_offset(d) != ((uint*)&place)[d]) {
      return;
    }
  }
  for (uint d = zero; d < 4; ++d) {
    *out++ = get_global_id(d);
    *out++ = get_global_size(d);
    *out++ = get_global_offset(d);
    *out++ = get_local_id(d);
    *out++ = get_local_size(d);
    *out++ = get_group_id(d);
    *out++ = get_num_groups(d);
  }
  *out++ = get_work_dim();
#if __OPENCL_C_VERSION__ >= 200
  *out++ = get_global_linear_id();
  *out++ = get_local_linear_id();
#endif
}

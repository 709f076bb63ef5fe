kernel void add(global int* values, constant int* more, int amount) {
  values[get_global_id(0)] += amount + (more != 0 ? more[0] : 0);
}

kernel void place(global int* out) {
  const size_t x = get_global_id(0) - get_global_offset(0);
  const size_t y = get_global_id(1) - get_global_offset(1);
  out[y * get_global_size(0) + x] =
      get_local_size(0) * 1000 + get_global_id(1) * 10 + get_global_id(0);
}

kernel void look(read_only image2d_t image, sampler_t sampler, float2 at, global float* out) {
  *out = read_imagef(image, sampler, at).x;
}

__attribute__((reqd_work_group_size(2, 1, 1))) kernel void nothing(void) {}

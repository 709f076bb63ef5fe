__attribute__((reqd_work_group_size(64, 1, 1))) kernel void square(global const float* input,
                                                                   global float* output,
                                                                   uint count) {
  const size_t i = get_global_id(0);
  if (i < count) {
    output[i] = input[i] * input[i];
  }
}

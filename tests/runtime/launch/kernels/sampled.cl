kernel void read_past_the_edge(global float* out, sampler_t sampler, read_only image2d_t picture) {
  *out = read_imagef(picture, sampler, (int2)(9, 0)).x;
}

kernel void probe(global float* out, read_only image2d_depth_t depths) {
  *out = read_imagef(depths, (int2)(1, 0));
}

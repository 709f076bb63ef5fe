kernel void gather(global float* out, sampler_t sampler, read_only image1d_t a,
                   read_only image1d_array_t b, image2d_t c, read_only image2d_array_t d,
                   read_only image3d_t e) {
  out[0] = read_imagef(a, sampler, 9).x;
  out[1] = read_imagef(b, sampler, (int2)(0, 1)).x;
  out[2] = read_imagef(c, sampler, (int2)(1, 1)).x;
  out[3] = read_imagef(d, sampler, (int4)(1, 0, 1, 0)).x;
  out[4] = read_imagef(e, sampler, (int4)(0, 1, 1, 0)).x;
}

kernel void paint(write_only image2d_t picture) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(picture, at, (float4)(at.x, at.y, 0, 1));
}

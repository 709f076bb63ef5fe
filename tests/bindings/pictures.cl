kernel void brighten(read_only image2d_t in, sampler_t sampler, write_only image2d_t out) {
  const int2 place = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(out, place, 2 * read_imagef(in, sampler, place));
}

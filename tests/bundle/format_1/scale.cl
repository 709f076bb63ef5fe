// scale.clpb is this file as clpc 0.1.0 compiled it, with -DOFFSET=5 --local-size scale=2.
// Never make it again: it shows that bundles of format 1 stay readable.
kernel void scale(global int* values, int factor) {
  const size_t i = get_global_id(0);
  values[i] = values[i] * factor + OFFSET + 100 * get_local_size(0);
}

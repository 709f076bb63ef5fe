// Next to no work, so that the host's side is what gets measured.
kernel void six(global int* out, global const int* a, global const int* b, int x, int y, float z) {
  out[get_global_id(0)] += *a + *b + x - y + (int)z;
}

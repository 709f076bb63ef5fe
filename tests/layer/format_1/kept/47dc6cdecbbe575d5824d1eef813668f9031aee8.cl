kernel void k(global int* out) { *out = VALUE; }

#ifndef FACTOR
#define FACTOR 1
#endif

kernel void put(global int* out, int index, int value) {
  out[index] = value * FACTOR;
}

// Never launched, so that it shows which kernels get created.
kernel void spare(global int* out) {
  *out = 0;
}

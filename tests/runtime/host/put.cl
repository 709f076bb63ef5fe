#ifndef FACTOR
#define FACTOR 1
#endif

kernel void put(global int* out, int index, int value) {
  out[index] = value * FACTOR;
}

// Most scenarios never launch it, so that it shows which kernels get created.
kernel void spare(global int* out, constant int* table) {
  *out = *table;
}

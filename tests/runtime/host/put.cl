#ifndef FACTOR
#define FACTOR 1
#endif

kernel void put(global int* out, int index, int value) {
  out[index] = value * FACTOR;
}

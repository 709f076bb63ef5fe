#include "shapes.h"

typedef float real;

kernel void scalars(global long* out, char a, uchar b, short c, ushort d, int e, uint f, long g,
                    ulong h, real i, double j) {
  out[0] = a, out[1] = b, out[2] = c, out[3] = d, out[4] = e, out[5] = f, out[6] = g, out[7] = h;
  out[8] = i * 4, out[9] = j * 4;
}

kernel void vectors(global float3* out, char3 a, float3 b, int2 c, double4 d, ushort16 e) {
  out[0] = convert_float3(a);
  out[1] = b;
  out[2] = (float3)(c.y, d.w, e.sf);
}

kernel void halves(global const half* in, global half* out) {
  vstore_half(2 * vload_half(get_global_id(0), in), get_global_id(0), out);
}

kernel void records(global long* out, Particle particle, struct Wide wide, Mode mode, Word word,
                    Packed packed) {
  out[0] = particle.position.z + particle.id;
  out[1] = wide.large + wide.small_one;
  out[2] = mode;
  out[3] = word.bytes[3];
  out[4] = packed.tag + packed.value + packed.far_one;
}

kernel void nest(global Nested* all, constant Nested* one) {
  global Nested* own = all + get_global_id(0);
  own->raised += one->raised;
  own->particles[1].id = one->inner.grid[1][2];
  own->as_float = one->as_int;
  own->mode = FAST;
}

kernel void number(global Particle* particles) {
  particles[get_global_id(0)].id = get_global_id(0);
}

kernel void reverse(global const void* in, local int* scratch, global int (*rows)[2]) {
  const size_t i = get_local_id(0);
  scratch[i] = ((global const int*)in)[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  rows[i / 2][i % 2] = scratch[get_local_size(0) - 1 - i];
}

#define ADDER(T)                                \
  kernel void add_##T(global T* values, T amount) { \
    values[get_global_id(0)] += amount;         \
  }
ADDER(int)
ADDER(uint)
ADDER(float)

kernel void is_null(global int* out, global const int* maybe) {
  out[0] = maybe == 0;
}

kernel void where(global uint4* out) {
  const size_t x = get_global_id(0) - get_global_offset(0);
  const size_t y = get_global_id(1) - get_global_offset(1);
  out[y * get_global_size(0) + x] =
      (uint4)(get_global_id(0), get_global_id(1), get_local_size(0), get_global_size(0));
}

__attribute__((reqd_work_group_size(4, 2, 1))) kernel void fixed(global uint* out) {
  out[0] = get_local_size(0) * 10 + get_local_size(1);
}

kernel void declared(global uint* out) {
  out[0] = get_local_size(0);
}

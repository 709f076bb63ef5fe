#include "shapes.h"

kernel void move(global Particle* particles, float step) {
  particles[get_global_id(0)].position.y = step * particles[get_global_id(0)].id;
}

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef struct {
  half3 scale;
} Scaling;

kernel void with_half(global float* out, Scaling scaling, half value) {
  out[0] = scaling.scale.z * value;
}
#else
kernel void without_half(global float* out) {
  out[0] = 1.5f;
}
#endif

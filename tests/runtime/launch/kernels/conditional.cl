#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef struct {
  half3 scale;
} Scaling;

kernel void with_half(global float* out, Scaling scaling, half value) {
  out[0] = vload_half(2, (half*)&scaling) * vload_half(0, &value);
}
#else
kernel void without_half(global float* out) {
  out[0] = 1.5f;
}
#endif

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

typedef struct { T value; } Box;

kernel void halve(global Box* box, T value) {
  local T room[COUNT];
  room[get_local_id(0)] = value / (T)2;
  barrier(CLK_LOCAL_MEM_FENCE);
  box->value = room[0];
}

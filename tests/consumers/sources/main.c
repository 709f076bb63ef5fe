/* The same as main.cpp, for an application in C that makes its own OpenCL objects. */
#define CL_TARGET_OPENCL_VERSION 120
#include <stdio.h>

#include "scale.h"

int main(void) {
  cl_device_id device = clpc_select_device(NULL, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_long values[4] = {0};
  cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof values, NULL, NULL);
  kernels_scale_Program* program = kernels_scale_create(context, device, NULL, NULL);
  const kernels_scale_Line line = {.start = 10, .step = 2};
  if (program == NULL ||
      kernels_scale_scale(program, queue, clpc_range_1d(4), buffer, &line, NULL) != CL_SUCCESS) {
    fprintf(stderr, "%s\n", clpc_last_error());
    return 1;
  }
  clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);

  printf("%s:", clpc_program_image(kernels_scale_program(program)));
  for (int i = 0; i < 4; ++i) {
    printf(" %d", (int)values[i]);
  }
  kernels_scale_release(program);
  return 0;
}

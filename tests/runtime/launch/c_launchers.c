/* The C half of a test in interoperation_on_device.cpp. */
#include "typed.h"

int sum_through_c(cl_context context, cl_device_id device, cl_command_queue queue,
                  const char** error);

/* Gives the sum of three of the kernel's results, and in `error` the message for a wrong launch. */
int sum_through_c(cl_context context, cl_device_id device, cl_command_queue queue,
                  const char** error) {
  const kernels_typed_Particle particle = {{{1, 2, 30}}, 4};
  const kernels_typed_Wide wide = {5, 6};
  const kernels_typed_Word word = {1.0F};
  const kernels_typed_Packed packed = {1, 20, 300};
  cl_long results[5] = {0};
  cl_event done = NULL;
  cl_mem out = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof results, NULL, NULL);
  cl_mem constant = clCreateBuffer(context, CL_MEM_READ_ONLY, sizeof results, NULL, NULL);

  kernels_typed_Program* program = kernels_typed_create_in_background(context, device, NULL, NULL);
  if (clpc_program_wait(kernels_typed_program(program)) == CL_SUCCESS &&
      clpc_program_is_ready(kernels_typed_program(program)) &&
      kernels_typed_records(program, queue, clpc_range_1d(1), out, &particle, &wide,
                            kernels_typed_Mode_FAST, &word, &packed, &done) == CL_SUCCESS) {
    clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof results, results, 1, &done, NULL);
    clReleaseEvent(done);
    kernels_typed_is_null(program, queue, clpc_range_1d(1), constant, NULL, NULL);
  }
  *error = clpc_last_error();

  kernels_typed_release(program);
  clReleaseMemObject(out);
  clReleaseMemObject(constant);
  return (int)(results[0] + results[2] + results[4]);
}

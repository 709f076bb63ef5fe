/* Squares a thousand floats on the GPU or, without one, on the CPU. */
#include <OpenCL/opencl.h>
#include <stdio.h>

#include "square.cl.h"

enum { count = 1000 };

static float numbers[count];
static float squares[count];

int main(void) {
  dispatch_queue_t queue = gcl_create_dispatch_queue(CL_DEVICE_TYPE_GPU, NULL);
  if (queue == NULL) {
    queue = gcl_create_dispatch_queue(CL_DEVICE_TYPE_CPU, NULL);
  }
  if (queue == NULL) {
    fprintf(stderr, "There is no OpenCL device.\n");
    return 1;
  }
  char device[256] = "";
  clGetDeviceInfo(gcl_get_device_id_with_dispatch_queue(queue), CL_DEVICE_NAME, sizeof device,
                  device, NULL);

  for (int i = 0; i < count; ++i) {
    numbers[i] = (float)i;
  }
  void* input = gcl_malloc(sizeof numbers, numbers, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR);
  void* output = gcl_malloc(sizeof squares, NULL, CL_MEM_WRITE_ONLY);

  dispatch_sync(queue, ^{
    cl_ndrange range = {1, {0, 0, 0}, {count, 0, 0}, {0, 0, 0}};
    square_kernel(&range, (cl_float*)input, (cl_float*)output);
    gcl_memcpy(squares, output, sizeof squares);
  });

  int right = 0;
  for (int i = 0; i < count; ++i) {
    right += squares[i] == (float)(i * i);
  }
  printf("%d of %d squares are right, on %s.\n", right, count, device);

  gcl_free(input);
  gcl_free(output);
  dispatch_release(queue);
  return right == count ? 0 : 1;
}

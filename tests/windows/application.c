// A program that knows nothing of clpc. Usage: application [COUNT]
// It builds k.cl with the options in the file `options`, and prints what the kernel `k` writes.
// With a count it does so that many times, with -DROUND=0 and so on.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void read_text(const char* path, char* text, size_t room) {
  FILE* file = fopen(path, "rb");
  if (file == NULL) {
    exit(2);
  }
  text[fread(text, 1, room - 1, file)] = '\0';
  fclose(file);
}

static void require(cl_int status, const char* step) {
  if (status != CL_SUCCESS) {
    fprintf(stderr, "%s failed with %d\n", step, status);
    exit(3);
  }
}

static void build_and_run(cl_context context, cl_device_id device, const char* source,
                          const char* options) {
  cl_int status = CL_SUCCESS;
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
  status = clBuildProgram(program, 1, &device, options, NULL, NULL);
  if (status != CL_SUCCESS) {
    static char log[1 << 16];
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    fprintf(stderr, "%s\n", log);
  }
  require(status, "building");
  cl_kernel kernel = clCreateKernel(program, "k", &status);
  require(status, "finding the kernel");

  cl_int values[4] = {0};
  const size_t count = 4;
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
  cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof values, NULL, &status);
  require(clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void*)&buffer), "setting");
  require(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL), "launching");
  require(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL),
          "reading");
  printf("%d %d %d %d;", values[0], values[1], values[2], values[3]);
  fflush(stdout);
  clReleaseMemObject(buffer);
  clReleaseCommandQueue(queue);
  clReleaseKernel(kernel);
  clReleaseProgram(program);
}

int main(int argc, char** argv) {
  static char source[1 << 16];
  char options[1 << 12];
  read_text("k.cl", source, sizeof source);
  read_text("options", options, sizeof options / 2);
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  require(clGetPlatformIDs(1, &platform, NULL), "finding a platform");
  require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "finding a device");
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  char* end = options + strlen(options);
  for (long round = 0; round < (argc > 1 ? strtol(argv[1], NULL, 10) : 1); ++round) {
    if (argc > 1) {
      snprintf(end, sizeof options / 2, " -DROUND=%ld", round);
    }
    build_and_run(context, device, source, options);
  }
  clReleaseContext(context);
  return 0;
}

/* Opens the OpenCL library by name, builds a program and closes the library, twice. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define CALL(name) (__extension__(__typeof__(name)*) dlsym(library, #name))

int main(void) {
  for (int round = 0; round < 2; ++round) {
    void* library = dlopen("libOpenCL.so.1", RTLD_NOW);
    const char* source = "kernel void k(void) {}";
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    CALL(clGetPlatformIDs)(1, &platform, NULL);
    CALL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = CALL(clCreateContext)(NULL, 1, &device, NULL, NULL, NULL);
    cl_program program = CALL(clCreateProgramWithSource)(context, 1, &source, NULL, NULL);
    printf("%d ", CALL(clBuildProgram)(program, 0, NULL, NULL, NULL, NULL));
    dlclose(library);
  }
  return 0;
}

/* Preloaded in front of a real driver, this plays the faults that no driver here has on demand.
 * CLPC_TEST_FAULT names one. Everything else goes through, so results are still computed. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int fault_is(const char* name) {
  const char* fault = getenv("CLPC_TEST_FAULT");
  return fault != NULL && strcmp(fault, name) == 0;
}

#define REAL(name) \
  (__extension__(__typeof__(&(name))) dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), #name))

static cl_program from_binary;

/* clpc takes the process's own entry points only if this one is among them. */
cl_int clGetPlatformIDs(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  return REAL(clGetPlatformIDs)(room, platforms, count);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info property, size_t room, void* value,
                       size_t* size) {
  const cl_int status = REAL(clGetDeviceInfo)(device, property, room, value, size);
  if (value != NULL && fault_is("show queries")) {
    fprintf(stderr, "query %x\n", property);
  }
  if (value != NULL && property == CL_DRIVER_VERSION && fault_is("new version")) {
    *(char*)value = '9';
  }
  return status;
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id* devices,
                                     const size_t* sizes, const unsigned char** binaries,
                                     cl_int* statuses, cl_int* status) {
  const char* nothing = "kernel void unrelated(void) {}";
  if (fault_is("crash on binary")) {
    abort();
  }
  if (fault_is("refuse binary")) {
    *status = CL_INVALID_BINARY;
    return NULL;
  }
  if (fault_is("empty program")) {
    return REAL(clCreateProgramWithSource)(context, 1, &nothing, NULL, status);
  }
  from_binary =
      REAL(clCreateProgramWithBinary)(context, count, devices, sizes, binaries, statuses, status);
  return from_binary;
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                      const char* options, void (*notify)(cl_program, void*), void* data) {
  if (fault_is("crash in build")) {
    abort();
  }
  if (fault_is("hang in build")) {
    pause();
  }
  if (fault_is("fail binary build") && program == from_binary) {
    from_binary = NULL;
    return CL_INVALID_BINARY;
  }
  return REAL(clBuildProgram)(program, count, devices, options, notify, data);
}

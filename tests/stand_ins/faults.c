/* A driver for the ICD loader, which plays the faults that no real one has on demand.
 * CLPC_TEST_FAULT names one. It stands in front of the real driver CLPC_TEST_REAL_DRIVER, whose
 * table of functions it rewrites, so results are still computed. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static cl_icd_dispatch real;
static _Thread_local cl_program from_binary;
static int has_cleaned_up;

static int fault_is(const char* name) {
  const char* fault = getenv("CLPC_TEST_FAULT");
  return fault != NULL && strcmp(fault, name) == 0;
}

/* "show images" gives a line for each, with its FNV-1a hash. */
static void show(const void* bytes, size_t size) {
  if (fault_is("show images")) {
    unsigned long long hash = 14695981039346656037ULL;
    for (size_t i = 0; i < size; ++i) {
      hash = (hash ^ ((const unsigned char*)bytes)[i]) * 1099511628211ULL;
    }
    fprintf(stderr, "image %llx\n", hash);
  }
}

static cl_program empty_program(cl_context context, cl_int* status) {
  const char* nothing = "kernel void unrelated(void) {}";
  return real.clCreateProgramWithSource(context, 1, &nothing, NULL, status);
}

/* Only a driver that clpc does not know gets SPIR-V before the source. */
static cl_int get_platform_info(cl_platform_id platform, cl_platform_info property, size_t room,
                                void* value, size_t* size) {
  const cl_int status = real.clGetPlatformInfo(platform, property, room, value, size);
  if (value != NULL && property == CL_PLATFORM_NAME && fault_is("empty SPIR-V")) {
    *(char*)value = '9';
  }
  return status;
}

static cl_int get_device_info(cl_device_id device, cl_device_info property, size_t room,
                              void* value, size_t* size) {
  const cl_int status = real.clGetDeviceInfo(device, property, room, value, size);
  if (value != NULL && fault_is("show queries")) {
    fprintf(stderr, "query %x\n", property);
  }
  if (value != NULL && ((property == CL_DRIVER_VERSION && fault_is("new version")) ||
                        (property == CL_DEVICE_NAME && fault_is("other device")))) {
    *(char*)value = '9';
  }
  if (value != NULL && property == CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT &&
      fault_is("narrow vectors")) {
    *(cl_uint*)value /= 2;
  }
  if (value != NULL && property == CL_DEVICE_MAX_WORK_GROUP_SIZE && fault_is("modest groups")) {
    *(size_t*)value = 2;
  }
  return status;
}

static cl_program create_from_binary(cl_context context, cl_uint count, const cl_device_id* devices,
                                     const size_t* sizes, const unsigned char** binaries,
                                     cl_int* statuses, cl_int* status) {
  show(binaries[0], sizes[0]);
  if (fault_is("crash on binary")) {
    abort();
  }
  if (fault_is("refuse binary")) {
    *status = CL_INVALID_BINARY;
    return NULL;
  }
  if (fault_is("empty program")) {
    return empty_program(context, status);
  }
  from_binary =
      real.clCreateProgramWithBinary(context, count, devices, sizes, binaries, statuses, status);
  return from_binary;
}

static cl_program create_from_il(cl_context context, const void* il, size_t size, cl_int* status) {
  show(il, size);
  return fault_is("empty SPIR-V") ? empty_program(context, status)
                                  : real.clCreateProgramWithIL(context, il, size, status);
}

static cl_program create_from_source(cl_context context, cl_uint count, const char** texts,
                                     const size_t* sizes, cl_int* status) {
  show(texts[0], sizes != NULL ? sizes[0] : strlen(texts[0]));
  return real.clCreateProgramWithSource(context, count, texts, sizes, status);
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id* devices,
                    const char* options, void (*notify)(cl_program, void*), void* data) {
  static atomic_int builds;
  if (fault_is("crash in build")) {
    abort();
  }
  if (fault_is("hang in build")) {
    pause();
  }
  ++builds;
  while (fault_is("wait for a second build") && builds < 2) {
    usleep(1000);
  }
  if (fault_is("fail binary build") && program == from_binary) {
    from_binary = NULL;
    return CL_INVALID_BINARY;
  }
  if (fault_is("refuse source") && program != from_binary) {
    return CL_COMPILER_NOT_AVAILABLE;
  }
  return real.clBuildProgram(program, count, devices, options, notify, data);
}

static cl_int compile(cl_program program, cl_uint count, const cl_device_id* devices,
                      const char* options, cl_uint header_count, const cl_program* headers,
                      const char** names, void (*notify)(cl_program, void*), void* data) {
  return fault_is("refuse source")
             ? CL_COMPILER_NOT_AVAILABLE
             : real.clCompileProgram(program, count, devices, options, header_count, headers, names,
                                     notify, data);
}

static cl_kernel create_kernel(cl_program program, const char* name, cl_int* status) {
  if (fault_is("show kernels")) {
    fprintf(stderr, "kernel %s\n", name);
  }
  if (fault_is("refuse binary's kernels") && program == from_binary) {
    from_binary = NULL;
    *status = CL_OUT_OF_RESOURCES;
    return NULL;
  }
  return real.clCreateKernel(program, name, status);
}

static cl_int get_program_info(cl_program program, cl_program_info property, size_t room,
                               void* value, size_t* size) {
  if (property == CL_PROGRAM_BINARY_SIZES && fault_is("give no binary")) {
    return CL_OUT_OF_RESOURCES;
  }
  return real.clGetProgramInfo(program, property, room, value, size);
}

static cl_int flush(cl_command_queue queue) {
  if (fault_is("show flushes")) {
    fputs("flushed\n", stderr);
  }
  return real.clFlush(queue);
}

static cl_int get_group_info(cl_kernel kernel, cl_device_id device,
                             cl_kernel_work_group_info property, size_t room, void* value,
                             size_t* size) {
  return fault_is("give no group size") && property == CL_KERNEL_WORK_GROUP_SIZE
             ? CL_OUT_OF_RESOURCES
             : real.clGetKernelWorkGroupInfo(kernel, device, property, room, value, size);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t* offset, const size_t* global, const size_t* local, cl_uint count,
                     const cl_event* after, cl_event* event) {
  return fault_is("refuse launch")
             ? CL_OUT_OF_RESOURCES
             : real.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, count,
                                           after, event);
}

static void* find_function(cl_platform_id platform, const char* name) {
  return fault_is("future function") && strcmp(name, "clOfTheFuture") == 0
             ? (void*)&real
             : real.clGetExtensionFunctionAddressForPlatform(platform, name);
}

static void clean_up(void) {
  has_cleaned_up = fault_is("crash after clean-up");
}

static void note_release(const char* what) {
  if (has_cleaned_up) {
    abort();
  }
  if (fault_is("show releases")) {
    fprintf(stderr, "released a %s\n", what);
  }
}

static cl_int release_program(cl_program program) {
  note_release("program");
  return real.clReleaseProgram(program);
}

static cl_int release_memory(cl_mem memory) {
  note_release("buffer");
  return real.clReleaseMemObject(memory);
}

static void take_over(cl_icd_dispatch* table) {
  const size_t lead = (uintptr_t)table % (size_t)getpagesize();
  if (mprotect((char*)table - lead, lead + sizeof real, PROT_READ | PROT_WRITE) != 0) {
    abort();
  }
  real = *table;
  table->clGetPlatformInfo = get_platform_info;
  table->clGetDeviceInfo = get_device_info;
  table->clGetExtensionFunctionAddressForPlatform = find_function;
  table->clCreateProgramWithBinary = create_from_binary;
  table->clCreateProgramWithIL = create_from_il;
  table->clCreateProgramWithSource = create_from_source;
  table->clBuildProgram = build;
  table->clCreateKernel = create_kernel;
  table->clGetProgramInfo = get_program_info;
  table->clReleaseProgram = release_program;
  table->clReleaseMemObject = release_memory;
  table->clCompileProgram = compile;
  table->clFlush = flush;
  table->clGetKernelWorkGroupInfo = get_group_info;
  table->clEnqueueNDRangeKernel = launch;
  atexit(clean_up);
}

/* The ICD loader finds the rest through the last of these. */

static cl_int get_platforms(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  void* library = dlopen(getenv("CLPC_TEST_REAL_DRIVER"), RTLD_NOW);
  if (library == NULL) {
    return CL_PLATFORM_NOT_FOUND_KHR;
  }
  void* (*find)(const char*) =
      __extension__(void* (*)(const char*)) dlsym(library, "clGetExtensionFunctionAddress");
  const cl_int status = (__extension__(clIcdGetPlatformIDsKHR_fn) find("clIcdGetPlatformIDsKHR"))(
      room, platforms, count);
  if (status == CL_SUCCESS && platforms != NULL && real.clBuildProgram == NULL) {
    take_over(*(cl_icd_dispatch**)platforms[0]);
  }
  return status;
}

void* clGetExtensionFunctionAddress(const char* name) {
  if (strcmp(name, "clGetPlatformInfo") == 0) {
    return __extension__(void*) get_platform_info;
  }
  return strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? __extension__(void*) get_platforms : NULL;
}

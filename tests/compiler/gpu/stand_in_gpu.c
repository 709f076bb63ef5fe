/* A driver that only claims to be a GPU, for the rules by which images are matched. It takes any
 * program and runs none. Its answers come from GPU_PLATFORM, GPU_NAME, GPU_EXTENSIONS, GPU_MAJOR,
 * GPU_MINOR and GPU_IP_VERSION. With GPU_REFUSES, it refuses binaries of that size. Its kernels
 * have GPU_PARAMETERS parameters, if that is set. Its programs have the kernels GPU_KERNELS. It
 * prints the options of each build. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

static cl_icd_dispatch dispatch;
/* The platform, the device and every other object. */
static struct {
  cl_icd_dispatch* dispatch;
} object = {&dispatch};

static const char* text_of(const char* variable) {
  const char* text = getenv(variable);
  return text != NULL ? text : "";
}

static cl_uint number_of(const char* variable) {
  return (cl_uint)strtoul(text_of(variable), NULL, 0);
}

static cl_int give(const void* value, size_t size, size_t room, void* out, size_t* size_out) {
  if (out != NULL && room >= size) {
    memcpy(out, value, size);
  }
  if (size_out != NULL) {
    *size_out = size;
  }
  return out != NULL && room < size ? CL_INVALID_VALUE : CL_SUCCESS;
}

#define GIVE_TEXT(text) give(text, strlen(text) + 1, room, out, size_out)
#define GIVE(type, value) give((const void*)&(type){value}, sizeof(type), room, out, size_out)

static cl_int platform_info(cl_platform_id platform, cl_platform_info name, size_t room, void* out,
                            size_t* size_out) {
  switch (name) {
    case CL_PLATFORM_NAME:
    case CL_PLATFORM_VENDOR:
      return GIVE_TEXT(text_of("GPU_PLATFORM"));
    case CL_PLATFORM_EXTENSIONS:
      return GIVE_TEXT("cl_khr_icd");
    default:
      return GIVE_TEXT("OpenCL 3.0");
  }
}

static cl_int device_info(cl_device_id device, cl_device_info name, size_t room, void* out,
                          size_t* size_out) {
  switch (name) {
    case CL_DEVICE_NAME:
      return GIVE_TEXT(text_of("GPU_NAME"));
    case CL_DEVICE_VERSION:
      return GIVE_TEXT("OpenCL 3.0");
    case CL_DEVICE_EXTENSIONS:
      return GIVE_TEXT(text_of("GPU_EXTENSIONS"));
    case CL_DEVICE_TYPE:
      return GIVE(cl_device_type, CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_PLATFORM:
      return GIVE(void*, &object);
    case CL_DEVICE_AVAILABLE:
    case CL_DEVICE_COMPILER_AVAILABLE:
      return GIVE(cl_bool, CL_TRUE);
    case CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV:
      return GIVE(cl_uint, number_of("GPU_MAJOR"));
    case CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV:
      return GIVE(cl_uint, number_of("GPU_MINOR"));
    case CL_DEVICE_IP_VERSION_INTEL:
      return GIVE(cl_uint, number_of("GPU_IP_VERSION"));
    default:
      return CL_INVALID_VALUE;
  }
}

static void* made(cl_int result, cl_int* status) {
  if (status != NULL) {
    *status = result;
  }
  return result == CL_SUCCESS ? &object : NULL;
}

static cl_int list_one(void** items, cl_uint* count) {
  if (items != NULL) {
    *items = &object;
  }
  if (count != NULL) {
    *count = 1;
  }
  return CL_SUCCESS;
}

static cl_int list_devices(cl_platform_id platform, cl_device_type type, cl_uint room,
                           cl_device_id* devices, cl_uint* count) {
  return list_one((void**)devices, count);
}

static cl_context create_context(const cl_context_properties* properties, cl_uint count,
                                 const cl_device_id* devices,
                                 void (*notify)(const char*, const void*, size_t, void*),
                                 void* data, cl_int* status) {
  return made(CL_SUCCESS, status);
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_int* status) {
  return made(CL_SUCCESS, status);
}

static cl_int count_queue(cl_command_queue queue) {
  return CL_SUCCESS;
}

static cl_program from_source(cl_context context, cl_uint count, const char** texts,
                              const size_t* sizes, cl_int* status) {
  return made(CL_SUCCESS, status);
}

static cl_program from_binary(cl_context context, cl_uint count, const cl_device_id* devices,
                              const size_t* sizes, const unsigned char** binaries, cl_int* statuses,
                              cl_int* status) {
  return made(*sizes == number_of("GPU_REFUSES") ? CL_INVALID_BINARY : CL_SUCCESS, status);
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id* devices,
                    const char* options, void (*notify)(cl_program, void*), void* data) {
  fprintf(stderr, "options '%s'\n", options);
  return CL_SUCCESS;
}

static cl_int program_info(cl_program program, cl_program_info name, size_t room, void* out,
                           size_t* size_out) {
  return name == CL_PROGRAM_KERNEL_NAMES && getenv("GPU_KERNELS") != NULL
             ? GIVE_TEXT(text_of("GPU_KERNELS"))
             : CL_INVALID_VALUE;
}

static cl_int kernel_info(cl_kernel kernel, cl_kernel_info name, size_t room, void* out,
                          size_t* size_out) {
  return getenv("GPU_PARAMETERS") != NULL ? GIVE(cl_uint, number_of("GPU_PARAMETERS"))
                                          : CL_INVALID_VALUE;
}

static cl_kernel create_kernel(cl_program program, const char* name, cl_int* status) {
  return made(CL_SUCCESS, status);
}

static cl_int count_device(cl_device_id device) {
  return CL_SUCCESS;
}

static cl_int count_program(cl_program program) {
  return CL_SUCCESS;
}

static cl_int count_kernel(cl_kernel kernel) {
  return CL_SUCCESS;
}

static cl_int count_context(cl_context context) {
  return CL_SUCCESS;
}

static cl_int list_platforms(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  dispatch = (cl_icd_dispatch){
      .clGetPlatformInfo = platform_info,
      .clGetDeviceIDs = list_devices,
      .clGetDeviceInfo = device_info,
      .clCreateContext = create_context,
      .clCreateProgramWithSource = from_source,
      .clCreateProgramWithBinary = from_binary,
      .clBuildProgram = build,
      .clGetProgramInfo = program_info,
      .clCreateKernel = create_kernel,
      .clGetKernelInfo = kernel_info,
      .clRetainDevice = count_device,
      .clReleaseDevice = count_device,
      .clCreateCommandQueue = create_queue,
      .clRetainCommandQueue = count_queue,
      .clReleaseCommandQueue = count_queue,
      .clRetainContext = count_context,
      .clReleaseContext = count_context,
      .clRetainProgram = count_program,
      .clReleaseProgram = count_program,
      .clRetainKernel = count_kernel,
      .clReleaseKernel = count_kernel,
  };
  return list_one((void**)platforms, count);
}

/* NOLINTEND(misc-unused-parameters) */

void* clGetExtensionFunctionAddress(const char* name) {
  if (strcmp(name, "clIcdGetPlatformIDsKHR") == 0) {
    return __extension__(void*) list_platforms;
  }
  return strcmp(name, "clGetPlatformInfo") == 0 ? __extension__(void*) platform_info : NULL;
}

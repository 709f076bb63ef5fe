// The OpenCL entry points, found at run time so that a program starts on a machine without them.
#pragma once

#include <optional>
#include <string>

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include "clpc/handle.hpp"

namespace clpc::detail {

#define CLPC_OPENCL_1_2(X)                    \
  X(clGetPlatformIDs)                         \
  X(clGetPlatformInfo)                        \
  X(clGetDeviceIDs)                           \
  X(clGetDeviceInfo)                          \
  X(clRetainDevice)                           \
  X(clGetExtensionFunctionAddressForPlatform) \
  X(clCreateContext)                          \
  X(clGetContextInfo)                         \
  X(clRetainContext)                          \
  X(clReleaseContext)                         \
  X(clCreateCommandQueue)                     \
  X(clRetainCommandQueue)                     \
  X(clReleaseCommandQueue)                    \
  X(clGetCommandQueueInfo)                    \
  X(clFlush)                                  \
  X(clFinish)                                 \
  X(clCreateBuffer)                           \
  X(clCreateSubBuffer)                        \
  X(clCreateImage)                            \
  X(clRetainMemObject)                        \
  X(clReleaseMemObject)                       \
  X(clGetMemObjectInfo)                       \
  X(clGetImageInfo)                           \
  X(clCreateSampler)                          \
  X(clRetainSampler)                          \
  X(clReleaseSampler)                         \
  X(clCreateProgramWithSource)                \
  X(clCreateProgramWithBinary)                \
  X(clBuildProgram)                           \
  X(clGetProgramInfo)                         \
  X(clGetProgramBuildInfo)                    \
  X(clRetainProgram)                          \
  X(clReleaseProgram)                         \
  X(clCreateKernel)                           \
  X(clRetainKernel)                           \
  X(clReleaseKernel)                          \
  X(clSetKernelArg)                           \
  X(clGetKernelWorkGroupInfo)                 \
  X(clWaitForEvents)                          \
  X(clGetEventInfo)                           \
  X(clGetEventProfilingInfo)                  \
  X(clRetainEvent)                            \
  X(clReleaseEvent)                           \
  X(clEnqueueReadBuffer)                      \
  X(clEnqueueWriteBuffer)                     \
  X(clEnqueueFillBuffer)                      \
  X(clEnqueueCopyBuffer)                      \
  X(clEnqueueMapBuffer)                       \
  X(clEnqueueUnmapMemObject)                  \
  X(clEnqueueReadImage)                       \
  X(clEnqueueWriteImage)                      \
  X(clEnqueueNDRangeKernel)                   \
  X(clEnqueueMarkerWithWaitList)              \
  X(clEnqueueBarrierWithWaitList)

// Null if the library lacks them. Ask the device before calling one: the ICD loader has them all,
// and calls past the end of an older driver's table.
#define CLPC_OPENCL_LATER(X)            \
  X(clCreateProgramWithIL)              \
  X(clSetProgramSpecializationConstant) \
  X(clSVMAlloc)                         \
  X(clSVMFree)                          \
  X(clEnqueueSVMMemcpy)                 \
  X(clSetKernelArgSVMPointer)           \
  X(clCreatePipe)                       \
  X(clGetPipeInfo)

// Only recordings depend on these, so a library that lacks them still serves all else.
#define CLPC_OPENCL_FOR_RECORDINGS(X) \
  X(clCompileProgram) X(clLinkProgram) X(clGetKernelInfo) X(clGetKernelArgInfo)

#define CLPC_OPENCL_ALL(X) CLPC_OPENCL_1_2(X) CLPC_OPENCL_LATER(X) CLPC_OPENCL_FOR_RECORDINGS(X)

struct Api {
#define CLPC_DECLARE(name) decltype(&::name) name = nullptr;  // NOLINT(bugprone-macro-parentheses)
  CLPC_OPENCL_ALL(CLPC_DECLARE)
#undef CLPC_DECLARE
};

/// Throws, and says what to install, if there is no OpenCL library.
const Api& api();

/// Set before the first call of `api`, this takes the library's place. It is for a layer.
inline const Api* given_api = nullptr;

/// "CL_INVALID_VALUE (-30)"
std::string status_text(cl_int status);

[[noreturn]] void fail(cl_int status, const std::string& action);

/// Throws "cannot ACTION: STATUS" on failure.
inline void check(cl_int status, const char* action) {
  if (status != CL_SUCCESS) {
    fail(status, action);
  }
}

/// A fixed-size property, through a `clGet…Info` function.
template <class T, class Getter, class Object>
T query(Getter getter, Object object, cl_uint property) {
  T value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): T can be a handle.
  check(getter(object, property, sizeof(T), static_cast<void*>(&value), nullptr),
        "query an OpenCL object");
  return value;
}

/// A property of any size, if the driver has it.
template <class Getter, class... Keys>
std::optional<std::string> query_if_known(Getter getter, Keys... keys) {
  std::size_t size = 0;
  if (getter(keys..., 0, nullptr, &size) != CL_SUCCESS) {
    return std::nullopt;
  }
  std::string bytes(size, '\0');
  if (size != 0 && getter(keys..., size, bytes.data(), nullptr) != CL_SUCCESS) {
    return std::nullopt;
  }
  return bytes;
}

/// Empty if the driver does not have it.
template <class Getter, class... Keys>
std::string query_bytes(Getter getter, Keys... keys) {
  return query_if_known(getter, keys...).value_or("");
}

/// Up to its NUL.
template <class Getter, class... Keys>
std::string query_text(Getter getter, Keys... keys) {
  const std::string bytes = query_bytes(getter, keys...);
  return bytes.substr(0, bytes.find('\0'));
}

}  // namespace clpc::detail

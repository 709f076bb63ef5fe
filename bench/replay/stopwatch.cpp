// A layer that times what an application waits for a compiler for: creating and building programs,
// asking about them, creating kernels, and what a first launch takes beyond its run on the device.
// It appends each time, in nanoseconds, to the file that STOPWATCH_FILE names.
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_layer.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <set>
#include <string>

namespace {

cl_icd_dispatch below;

double now() {
  return std::chrono::duration<double>{std::chrono::steady_clock::now().time_since_epoch()}.count();
}

void add(const char* kind, double seconds) {
  if (std::FILE* file = std::fopen(std::getenv("STOPWATCH_FILE"), "a")) {
    std::fprintf(file, "%s %lld\n", kind, static_cast<long long>(seconds * 1e9));
    std::fclose(file);
  }
}

template <auto entry, class Result, class... Parameters>
void time_calls(Result (*&function)(Parameters...)) {
  function = [](Parameters... arguments) {
    const double start = now();
    const Result result = (below.*entry)(arguments...);
    add("call", now() - start);
    return result;
  };
}

bool is_first(cl_kernel kernel, cl_uint dimensions, const size_t* global, const size_t* local) {
  static std::mutex& mutex = *new std::mutex;
  static auto& seen = *new std::set<std::string>;
  char name[256] = {};
  below.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, nullptr);
  std::string launch = name;
  for (cl_uint i = 0; i < dimensions; ++i) {
    launch +=
        " " + std::to_string(global[i]) + "/" + std::to_string(local != nullptr ? local[i] : 0);
  }
  const std::lock_guard lock{mutex};
  return seen.insert(launch).second;
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
              const size_t* global, const size_t* local, cl_uint count, const cl_event* after,
              cl_event* event) {
  if (!is_first(kernel, dimensions, global, local)) {
    return below.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, count,
                                        after, event);
  }
  below.clFinish(queue);
  cl_event done = nullptr;
  const double start = now();
  const cl_int status = below.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global,
                                                     local, count, after, &done);
  if (status != CL_SUCCESS) {
    return status;
  }
  below.clFinish(queue);
  const double end = now();
  cl_ulong began = 0;
  cl_ulong ended = 0;
  below.clGetEventProfilingInfo(done, CL_PROFILING_COMMAND_START, sizeof began, &began, nullptr);
  below.clGetEventProfilingInfo(done, CL_PROFILING_COMMAND_END, sizeof ended, &ended, nullptr);
  add("launch", end - start - static_cast<double>(ended - began) / 1e9);
  if (event == nullptr) {
    return below.clReleaseEvent(done);
  }
  *event = done;
  return status;
}

cl_command_queue create_queue(cl_context context, cl_device_id device,
                              cl_command_queue_properties bits, cl_int* status) {
  return below.clCreateCommandQueue(context, device, bits | CL_QUEUE_PROFILING_ENABLE, status);
}

cl_command_queue create_queue_with(cl_context context, cl_device_id device,
                                   const cl_queue_properties* list, cl_int* status) {
  return create_queue(context, device,
                      list != nullptr && list[0] == CL_QUEUE_PROPERTIES ? list[1] : 0, status);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
cl_int clGetLayerInfo(cl_layer_info property, size_t /*room*/, void* value, size_t* /*size*/) {
  if (property != CL_LAYER_API_VERSION || value == nullptr) {
    return CL_INVALID_VALUE;
  }
  *static_cast<cl_layer_api_version*>(value) = CL_LAYER_API_VERSION_100;
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch* next, cl_uint* own_count,
                   const cl_icd_dispatch** own) {
  *own_count = std::min<cl_uint>(count, sizeof below / sizeof(void*));
  std::memcpy(&below, next, *own_count * sizeof(void*));
  static cl_icd_dispatch table = below;
#define TIME(name) time_calls<&cl_icd_dispatch::name>(table.name)
  TIME(clCreateProgramWithSource);
  TIME(clCreateProgramWithBinary);
  TIME(clBuildProgram);
  TIME(clCompileProgram);
  TIME(clLinkProgram);
  TIME(clGetProgramInfo);
  TIME(clCreateKernel);
  TIME(clCreateKernelsInProgram);
  table.clEnqueueNDRangeKernel = launch;
  table.clCreateCommandQueue = create_queue;
  table.clCreateCommandQueueWithProperties = create_queue_with;
  *own = &table;
  return CL_SUCCESS;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

// Usage: plain_calls VALUE
// Builds a kernel with that value and launches it. Prints the seconds of the build and of a launch.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <string>

namespace {

template <class Work>
double seconds_for(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
}

}  // namespace

int main(int argc, char** argv) {
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  clGetPlatformIDs(1, &platform, nullptr);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
  cl_mem out = clCreateBuffer(context, 0, sizeof(int), nullptr, nullptr);

  const char* source = "kernel void k(global int* out) { *out = VALUE; }";
  const std::string options = std::string{"-DVALUE="} + argv[argc - 1];
  cl_kernel kernel = nullptr;
  const double build = seconds_for([&] {
    cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
    clBuildProgram(program, 0, nullptr, options.c_str(), nullptr, nullptr);
    kernel = clCreateKernel(program, "k", nullptr);
  });

  // The launches wait behind an event, so that the device's threads do not disturb the timing.
  constexpr int batch = 200;
  double launch = 1;
  for (int round = 0; round < 200; ++round) {
    const std::size_t one = 1;
    cl_event gate = clCreateUserEvent(context, nullptr);
    clEnqueueBarrierWithWaitList(queue, 1, &gate, nullptr);
    launch = std::min(launch, seconds_for([&] {
                                for (int i = 0; i < batch; ++i) {
                                  clSetKernelArg(kernel, 0, sizeof(cl_mem),
                                                 static_cast<const void*>(&out));
                                  clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &one, &one, 0,
                                                         nullptr, nullptr);
                                }
                              }) / batch);
    clSetUserEventStatus(gate, CL_COMPLETE);
    clReleaseEvent(gate);
    clFinish(queue);
  }
  int value = 0;
  clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof value, &value, 0, nullptr, nullptr);
  std::printf("%g %g\n", build, launch);
  return std::to_string(value) == argv[argc - 1] ? 0 : 1;
}

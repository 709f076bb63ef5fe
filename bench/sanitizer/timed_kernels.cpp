// Usage: timed_kernels FILE SIDE ROUNDS
// Prints each kernel's name and the seconds of its shortest launch, after one that is not timed.
// The clock is the host's, so that it counts all that a layer does.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <iostream>
#include <iterator>
#include <vector>

namespace {

void check(cl_int status) {
  if (status != CL_SUCCESS) {
    throw std::runtime_error{"OpenCL gave " + std::to_string(status)};
  }
}

double seconds_of_launch(cl_command_queue queue, cl_kernel kernel, std::size_t side) {
  const std::size_t range[] = {side, side};
  const std::size_t group[] = {16, 16};
  const auto start = std::chrono::steady_clock::now();
  check(clEnqueueNDRangeKernel(queue, kernel, 2, nullptr, range, group, 0, nullptr, nullptr));
  check(clFinish(queue));
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void time_kernels(const std::string& source, int side, int rounds) {
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  check(clGetPlatformIDs(1, &platform, nullptr));
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
  const char* text = source.c_str();
  cl_program program = clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
  check(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
  std::vector<cl_kernel> kernels(64);
  cl_uint count = 0;
  check(clCreateKernelsInProgram(program, 64, kernels.data(), &count));
  kernels.resize(count);

  std::vector<float> values(static_cast<std::size_t>(side) * side);
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = static_cast<float>(i % 251) / 251;
  }
  const std::size_t size = values.size() * sizeof(float);
  cl_mem in = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, values.data(), nullptr);
  cl_mem out = clCreateBuffer(context, CL_MEM_READ_WRITE, size, nullptr, nullptr);
  for (cl_kernel kernel : kernels) {
    check(clSetKernelArg(kernel, 0, sizeof(cl_mem), static_cast<const void*>(&out)));
    check(clSetKernelArg(kernel, 1, sizeof(cl_mem), static_cast<const void*>(&in)));
    check(clSetKernelArg(kernel, 2, sizeof side, &side));
    std::vector<double> times(rounds + 1);
    std::generate(times.begin(), times.end(),
                  [&] { return seconds_of_launch(queue, kernel, side); });
    char name[64] = "";
    clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, nullptr);
    std::cout << name << ' ' << *std::min_element(times.begin() + 1, times.end()) << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words{argv + 1, argv + argc};
  std::ifstream file{words.at(0)};
  time_kernels({std::istreambuf_iterator<char>{file}, {}}, std::stoi(words.at(1)),
               std::stoi(words.at(2)));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

// A matrix product and a vector sum through CLBlast, which builds its kernels while it runs.
#define CL_TARGET_OPENCL_VERSION 120
#include <clblast_c.h>

#include <cstdio>
#include <numeric>
#include <vector>

int main() {
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  clGetPlatformIDs(1, &platform, nullptr);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);

  constexpr std::size_t side = 128;
  std::vector<float> values(side * side);
  std::iota(values.begin(), values.end(), 0.0F);
  const std::size_t bytes = values.size() * sizeof(float);
  cl_mem in = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, values.data(), nullptr);
  cl_mem out = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, values.data(), nullptr);
  if (CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, side, side, side,
                   1, in, 0, side, in, 0, side, 0, out, 0, side, &queue,
                   nullptr) != CLBlastSuccess ||
      CLBlastSaxpy(values.size(), 2, in, 0, 1, out, 0, 1, &queue, nullptr) != CLBlastSuccess) {
    return 1;
  }
  clEnqueueReadBuffer(queue, out, CL_TRUE, 0, bytes, values.data(), 0, nullptr, nullptr);
  std::printf("%.17g\n", std::accumulate(values.begin(), values.end(), 0.0));
}

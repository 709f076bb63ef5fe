// Usage: blas_routines [SIDE]
// CLBlast's routines of all three levels, on matrices of a SIDE of 500 or more. The default is
// large enough to time on a GPU.
#define CL_TARGET_OPENCL_VERSION 120
#include <clblast.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

using clblast::Layout;
using clblast::Transpose;

template <class Number>
bool run_routines(cl_context context, cl_command_queue queue, std::size_t side) {
  const std::size_t count = side * side;
  std::vector<Number> values(count);
  for (std::size_t i = 0; i < count; ++i) {
    values[i] = static_cast<Number>(i % 7);
  }
  const auto buffer = [&] {
    return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, count * sizeof(Number), values.data(),
                          nullptr);
  };
  cl_mem a = buffer();
  cl_mem b = buffer();
  cl_mem c = buffer();
  const Number two = 2;
  const auto multiply = [&](std::size_t size, Transpose first, Transpose second) {
    return clblast::Gemm(Layout::kRowMajor, first, second, size, size, size, two, a, 0, side, b, 0,
                         side, two, c, 0, side, &queue);
  };
  const auto times_vector = [&](Transpose transpose) {
    return clblast::Gemv(Layout::kRowMajor, transpose, side, side, two, a, 0, side, b, 0, 1, two, c,
                         0, 1, &queue);
  };
  for (const clblast::StatusCode status :
       {multiply(side, Transpose::kNo, Transpose::kNo),
        multiply(side - 7, Transpose::kYes, Transpose::kYes),
        multiply(500, Transpose::kNo, Transpose::kNo),
        multiply(500, Transpose::kNo, Transpose::kYes), times_vector(Transpose::kNo),
        times_vector(Transpose::kYes),
        clblast::Ger(Layout::kRowMajor, side, side, two, a, 0, 1, b, 0, 1, c, 0, side, &queue),
        clblast::Axpy(count, two, a, 0, 1, c, 0, 1, &queue),
        clblast::Dot<Number>(count, c, 0, a, 0, 1, b, 0, 1, &queue),
        clblast::Nrm2<Number>(count, c, 0, a, 0, 1, &queue)}) {
    if (status != clblast::StatusCode::kSuccess) {
      std::printf("a routine failed with %d\n", static_cast<int>(status));
      return false;
    }
  }
  return clFinish(queue) == CL_SUCCESS;
}

}  // namespace

int main(int argc, char** argv) {
  const std::size_t side = argc > 1 ? std::strtoul(argv[1], nullptr, 10) : 4096;
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  clGetPlatformIDs(1, &platform, nullptr);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
  return run_routines<float>(context, queue, side) && run_routines<double>(context, queue, side)
             ? 0
             : 1;
}

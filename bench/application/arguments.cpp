#include "arguments.hpp"

#include <algorithm>
#include <array>
#include <random>
#include <regex>

namespace clpc::bench {
namespace {

using detail::check;
using Triple = std::array<std::size_t, 3>;

constexpr Triple origin{};
constexpr std::size_t constant_bytes = std::size_t{16} * 1024;
constexpr std::size_t local_bytes = std::size_t{8} * 1024;
constexpr std::size_t compared_rows = 16;
constexpr std::size_t repeats_of_values = 16;

/// Twice a picture, for kernels that read past its edges.
std::size_t buffer_bytes(std::size_t side) {
  return 2 * side * side * sizeof(cl_float4);
}

std::string text_of(cl_kernel kernel, cl_uint index, cl_kernel_arg_info property) {
  return detail::query_text(clGetKernelArgInfo, kernel, index, property);
}

template <class T>
void set_argument(cl_kernel kernel, cl_uint index, const T& value, std::size_t count = 1) {
  const std::vector<T> values(count, value);
  // NOLINTNEXTLINE(bugprone-sizeof-expression): T can be a handle.
  check(clSetKernelArg(kernel, index, count * sizeof(T), static_cast<const void*>(values.data())),
        "set an argument");
}

/// A type that is not built in is taken for an enum.
void set_number(cl_kernel kernel, cl_uint index, const std::string& type, int integer) {
  std::smatch parts;
  std::regex_match(type, parts, std::regex{"(.*?)(2|4|8|16|)"});
  const std::size_t count = parts[2].length() == 0 ? 1 : std::stoul(parts[2]);
  if (parts[1] == "float") {
    set_argument(kernel, index, 0.5F, count);
  } else if (parts[1] == "char") {
    set_argument(kernel, index, static_cast<cl_char>(integer), count);
  } else {
    set_argument(kernel, index, integer, count);
  }
}

}  // namespace

Arguments::Arguments(Queue queue, std::size_t side) : queue_{std::move(queue)}, side_{side} {
  const std::size_t half = buffer_bytes(side);
  std::vector<float> values(half / sizeof(float) / repeats_of_values);
  std::minstd_rand random;  // NOLINT(bugprone-random-generator-seed): the same in every run.
  std::generate(values.begin(), values.end(),
                [&] { return std::uniform_real_distribution<float>{}(random); });
  pristine_ = clCreateBuffer(queue_.context(), CL_MEM_READ_WRITE, 2 * half, nullptr, nullptr);
  const int zero = 0;
  check(clEnqueueFillBuffer(queue_.native(), pristine_, &zero, sizeof zero, 0, half, 0, nullptr,
                            nullptr),
        "fill a buffer");
  for (std::size_t at = half; at < 2 * half; at += half / repeats_of_values) {
    check(clEnqueueWriteBuffer(queue_.native(), pristine_, CL_TRUE, at, half / repeats_of_values,
                               values.data(), 0, nullptr, nullptr),
          "fill a buffer");
  }
  sampler_ = clCreateSampler(queue_.context(), CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE,
                             CL_FILTER_NEAREST, nullptr);
}

cl_mem Arguments::buffer(cl_uint index, bool has_floats, std::size_t bytes) {
  cl_mem& memory = buffers_[{index, bytes}];
  if (memory == nullptr) {
    memory = clCreateBuffer(queue_.context(), CL_MEM_READ_WRITE, bytes, nullptr, nullptr);
  }
  check(clEnqueueCopyBuffer(queue_.native(), pristine_, memory,
                            has_floats ? buffer_bytes(side_) : 0, 0, bytes, 0, nullptr, nullptr),
        "fill a buffer");
  return used_.emplace_back(memory);
}

cl_mem Arguments::image(cl_uint index) {
  cl_mem& memory = images_[index];
  if (memory == nullptr) {
    const cl_image_format format{CL_RGBA, CL_FLOAT};
    cl_image_desc shape{};
    shape.image_type = CL_MEM_OBJECT_IMAGE2D;
    shape.image_width = shape.image_height = side_;
    memory = clCreateImage(queue_.context(), CL_MEM_READ_WRITE, &format, &shape, nullptr, nullptr);
  }
  // Each image starts at another place, so that no two are equal.
  const std::size_t start = buffer_bytes(side_) + index * sizeof(cl_float4);
  check(clEnqueueCopyBufferToImage(queue_.native(), pristine_, memory, start, origin.data(),
                                   Triple{side_, side_, 1}.data(), 0, nullptr, nullptr),
        "fill an image");
  return used_.emplace_back(memory);
}

void Arguments::set(cl_kernel kernel, cl_kernel described) {
  static const std::regex names_a_side{".*(width|height|wd|ht)|w|h"};
  used_.clear();
  has_local_memory_ = false;
  const auto count = detail::query<cl_uint>(clGetKernelInfo, described, CL_KERNEL_NUM_ARGS);
  for (cl_uint i = 0; i < count; ++i) {
    const std::string type = text_of(described, i, CL_KERNEL_ARG_TYPE_NAME);
    cl_kernel_arg_address_qualifier space = 0;
    check(clGetKernelArgInfo(described, i, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space,
                             nullptr),
          "describe an argument");
    if (type == "image2d_t") {
      set_argument(kernel, i, image(i));
    } else if (type == "sampler_t") {
      set_argument(kernel, i, sampler_);
    } else if (type.back() != '*') {
      const bool is_side =
          std::regex_match(text_of(described, i, CL_KERNEL_ARG_NAME), names_a_side);
      set_number(kernel, i, type, is_side ? static_cast<int>(side_) : 1);
    } else if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) {
      has_local_memory_ = true;
      check(clSetKernelArg(kernel, i, local_bytes, nullptr), "set an argument");
    } else {
      const bool is_constant = space == CL_KERNEL_ARG_ADDRESS_CONSTANT;
      set_argument(kernel, i,
                   buffer(i, type.rfind("float", 0) == 0,
                          is_constant ? constant_bytes : buffer_bytes(side_)));
    }
  }
}

double Arguments::launch(cl_kernel kernel) const {
  const Triple group{16, 16};
  cl_event event = nullptr;
  check(clEnqueueNDRangeKernel(queue_.native(), kernel, 2, nullptr, Triple{side_, side_}.data(),
                               has_local_memory_ ? group.data() : nullptr, 0, nullptr, &event),
        "launch");
  check(clWaitForEvents(1, &event), "run");
  const auto time = [&](cl_profiling_info moment) {
    return detail::query<cl_ulong>(clGetEventProfilingInfo, event, moment);
  };
  const cl_ulong nanoseconds = time(CL_PROFILING_COMMAND_END) - time(CL_PROFILING_COMMAND_START);
  clReleaseEvent(event);
  return static_cast<double>(nanoseconds) / 1e9;
}

std::vector<float> Arguments::results() const {
  std::vector<float> all;
  for (cl_mem memory : used_) {
    const auto bytes = detail::query<std::size_t>(clGetMemObjectInfo, memory, CL_MEM_SIZE);
    std::vector<float> part(std::min(side_ * compared_rows * 4, bytes / sizeof(float)));
    if (detail::query<cl_uint>(clGetMemObjectInfo, memory, CL_MEM_TYPE) == CL_MEM_OBJECT_BUFFER) {
      check(clEnqueueReadBuffer(queue_.native(), memory, CL_TRUE, 0, part.size() * sizeof(float),
                                part.data(), 0, nullptr, nullptr),
            "read a buffer");
    } else {
      check(clEnqueueReadImage(queue_.native(), memory, CL_TRUE, origin.data(),
                               Triple{side_, compared_rows, 1}.data(), 0, 0, part.data(), 0,
                               nullptr, nullptr),
            "read an image");
    }
    all.insert(all.end(), part.begin(), part.end());
  }
  return all;
}

}  // namespace clpc::bench

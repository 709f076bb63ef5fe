// Scenarios for what not every driver has.
#include <iostream>

#include "application.hpp"

namespace {

template <class Function>
Function* function_named(const char* name) {
  return reinterpret_cast<Function*>(clGetExtensionFunctionAddressForPlatform(platform, name));
}

constexpr const char* simple = "kernel void k(global int* out) { *out = VALUE; }";

}  // namespace

void specialise(const Words& arguments) {
  const std::string module = text_of(arguments.at(0));
  const cl_int value = std::stoi(arguments.at(1));
  cl_program program = clCreateProgramWithIL(context, module.data(), module.size(), nullptr);
  function_named<cl_int(cl_program, cl_uint, size_t, const void*)>(
      "clSetProgramSpecializationConstant")(program, 1, sizeof value, &value);
  build(program, "");
  std::cout << value_of(program) << '\n';
}

void use_variable(const Words& arguments) {
  cl_program program =
      create("global int count = 5; kernel void k(global int* out) { *out = count++; }");
  for (const std::string& options : arguments) {
    build(program, "-cl-std=CL2.0 " + options);
    std::cout << value_of(program) << ' ';
  }
  std::size_t size = 0;
  void* place = nullptr;
  const cl_int status =
      function_named<cl_int(cl_device_id, cl_program, const char*, size_t*, void**)>(
          "clGetDeviceGlobalVariablePointerINTEL")(devices[0], program, "count", &size, &place);
  std::cout << (status == CL_SUCCESS ? *static_cast<int*>(place) : status) << '\n';
}

void ask_for_function(const Words& arguments) {
  cl_program first = create(simple);
  build(first, "-DVALUE=1");
  std::cout << (function_named<void()>(arguments.at(0).c_str()) != nullptr) << ' ';
  cl_program second = create(simple);
  build(second, "-DVALUE=2");
  std::cout << value_of(first) << ' ' << value_of(second) << '\n';
}

void build_by_device(const Words& /*arguments*/) {
  char name[200] = {};
  std::size_t most = 0;
  clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, nullptr);
  clGetDeviceInfo(devices[0], CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof most, &most, nullptr);
  std::cout << name;
  for (const std::size_t value : {std::size_t{1}, most}) {
    cl_program program = create(simple);
    build(program, "-DVALUE=" + std::to_string(value));
    std::cout << ' ' << value_of(program);
  }
  std::cout << '\n';
}

void use_pictures(const Words& /*arguments*/) {
  cl_program program = create(R"(kernel void k(global int* a, global int* b, read_only image2d_t in,
                                               local int* tile) {
    *tile = read_imagei(in, (int2)(1, 0)).x;
    *a += *tile;
    *b *= 2;
  })");
  build(program, "");
  cl_int values[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  const cl_image_format format{CL_RGBA, CL_SIGNED_INT32};
  cl_image_desc shape{};
  shape.image_type = CL_MEM_OBJECT_IMAGE2D;
  shape.image_width = 2;
  shape.image_height = 1;
  const cl_buffer_region start{0, 8};
  cl_mem whole = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, nullptr);
  const cl_mem arguments[] = {
      whole, clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &start, nullptr),
      clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &shape, values, nullptr)};
  cl_kernel kernel = clCreateKernel(program, "k", nullptr);
  for (cl_uint i = 0; i < 3; ++i) {
    clSetKernelArg(kernel, i, sizeof(cl_mem), static_cast<const void*>(&arguments[i]));
  }
  clSetKernelArg(kernel, 3, sizeof(cl_int), nullptr);
  cl_command_queue queue = clCreateCommandQueue(context, devices[0], 0, nullptr);
  clEnqueueTask(queue, kernel, 0, nullptr, nullptr);
  clEnqueueReadBuffer(queue, whole, CL_TRUE, 0, sizeof values, values, 0, nullptr, nullptr);
  std::cout << values[0] << '\n';
}

void use_command_buffer(const Words& /*arguments*/) {
  cl_program program = create(simple);
  build(program, "-DVALUE=4");
  cl_kernel kernel = clCreateKernel(program, "k", nullptr);
  cl_command_queue queue = clCreateCommandQueue(context, devices[0], 0, nullptr);
  cl_mem out = clCreateBuffer(context, 0, sizeof(int), nullptr, nullptr);
  clSetKernelArg(kernel, 0, sizeof(cl_mem), static_cast<const void*>(&out));
  void* buffer = function_named<void*(cl_uint, cl_command_queue*, void*, cl_int*)>(
      "clCreateCommandBufferKHR")(1, &queue, nullptr, nullptr);
  const std::size_t items = 6;
  const std::size_t group = 3;
  using Sizes = const std::size_t*;
  function_named<cl_int(void*, cl_command_queue, const void*, cl_kernel, cl_uint, Sizes, Sizes,
                        Sizes, cl_uint, const void*, void*, void*)>("clCommandNDRangeKernelKHR")(
      buffer, nullptr, nullptr, kernel, 1, nullptr, &items, &group, 0, nullptr, nullptr, nullptr);
  function_named<cl_int(void*)>("clFinalizeCommandBufferKHR")(buffer);
  function_named<cl_int(cl_uint, void*, void*, cl_uint, void*, void*)>("clEnqueueCommandBufferKHR")(
      0, nullptr, buffer, 0, nullptr, nullptr);
  int value = -1;
  clFinish(queue);
  clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof value, &value, 0, nullptr, nullptr);
  std::cout << value << '\n';
}

void use_sub_devices(const Words& /*arguments*/) {
  const cl_device_partition_property one_core[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1,
                                                   CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0};
  cl_device_id part = nullptr;
  clCreateSubDevices(devices[0], one_core, 1, &part, nullptr);
  context = clCreateContext(nullptr, 1, &part, nullptr, nullptr, nullptr);
  for (const cl_uint count : {0, 1}) {
    cl_program program = create(simple);
    std::cout << clBuildProgram(program, count, count != 0 ? &part : nullptr,
                                count != 0 ? "-DVALUE=8" : "-DVALUE=9", nullptr, nullptr)
              << '\n';
    print_program(program, {part});
    std::cout << "value " << value_of(program, part) << '\n';
  }
}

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
  function_named<cl_int(void*, void*, void*, cl_kernel, cl_uint, Sizes, Sizes, Sizes, cl_uint,
                        void*, void*, void*)>("clCommandNDRangeKernelKHR")(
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

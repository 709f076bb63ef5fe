// Usage: application SCENARIO [ARGUMENT...]
// An OpenCL program that knows nothing of clpc. Kernels named `k` take one buffer of `int`.
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <fstream>
#include <iostream>
#include <iterator>
#include <map>
#include <thread>
#include <utility>

#include "application.hpp"

namespace {

constexpr const char* two_kernels = R"(#warning a line for the log
kernel void k(global int* restrict out) { out[get_global_id(0)] = VALUE; }
__attribute__((reqd_work_group_size(2, 1, 1)))
kernel void another(constant float4* in, local uint* tile, read_only image2d_t picture, long n) {}
)";

int first_value(cl_kernel kernel, cl_device_id device, std::size_t items = 1) {
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
  cl_mem out = clCreateBuffer(context, 0, items * sizeof(int), nullptr, nullptr);
  int value = -1;
  clSetKernelArg(kernel, 0, sizeof(cl_mem), static_cast<const void*>(&out));
  if (clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, nullptr, 0, nullptr, nullptr) ==
      CL_SUCCESS) {
    clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof value, &value, 0, nullptr, nullptr);
  }
  clReleaseMemObject(out);
  clReleaseCommandQueue(queue);
  return value;
}

/// A file, its options, and then the sizes to launch with.
void run(const Words& arguments) {
  const std::string text = text_of(arguments.at(0));
  cl_program program = arguments[0].rfind(".spv") != std::string::npos
                           ? clCreateProgramWithIL(context, text.data(), text.size(), nullptr)
                           : create(text);
  if (const cl_int status = build(program, arguments.at(1)); status != CL_SUCCESS) {
    print_program(program, devices);
    throw std::runtime_error{"status " + std::to_string(status)};
  }
  for (std::size_t i = 2; i < arguments.size(); ++i) {
    std::cout << value_of(program, devices[0], std::stoul(arguments[i])) << '\n' << std::flush;
  }
}

void run_and_die(const Words& arguments) {
  run(arguments);
  std::raise(SIGKILL);
}

/// What an application's own cache would do.
int value_through_binary(cl_program program) {
  std::size_t size = 0;
  clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr);
  std::vector<unsigned char> bytes(size);
  const unsigned char* start = bytes.data();
  clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof start, static_cast<void*>(&start), nullptr);
  cl_program copy =
      clCreateProgramWithBinary(context, 1, devices.data(), &size, &start, nullptr, nullptr);
  build(copy, "");
  return value_of(copy, devices[0], 3);
}

void ask(const Words& /*arguments*/) {
  cl_program program = create(two_kernels);
  static std::atomic<cl_program> notified;
  std::cout << clBuildProgram(
                   program, 0, nullptr, "-DVALUE=1  -cl-kernel-arg-info",
                   [](cl_program built, void*) { notified = built; }, nullptr)
            << '\n';
  for (int tries = 0; notified != program; ++tries) {
    if (tries == 6000) {
      throw std::runtime_error{"the build's callback did not come"};
    }
    std::this_thread::sleep_for(std::chrono::milliseconds{10});
  }
  print_program(program, devices);
  std::string version(100, '\0');
  clGetDeviceInfo(devices[0], CL_DEVICE_VERSION, version.size(), version.data(), nullptr);
  // Oclgrind has no clones, and builds a program again under its kernels' feet.
  const bool is_recent = version >= "OpenCL 2.1";
  cl_kernel kernels[2] = {};
  std::cout << clCreateKernelsInProgram(program, 1, kernels, nullptr) << ' '
            << clCreateKernelsInProgram(program, 2, kernels, nullptr) << ' '
            << (is_recent ? build(program, "-DVALUE=2") : 0) << '\n';
  clRetainProgram(program);
  print_program(program, devices);
  for (cl_kernel kernel : kernels) {
    print_kernel(kernel, program, devices[0]);
    clReleaseKernel(kernel);
  }
  clReleaseProgram(program);

  std::cout << build(program, "-DVALUE=2") << '\n';
  print_program(program, devices);
  cl_kernel kernel = clCreateKernel(program, "k", nullptr);
  if (is_recent) {
    clReleaseKernel(std::exchange(kernel, clCloneKernel(kernel, nullptr)));
  }
  print_program(program, devices);
  const int from_binary = value_through_binary(program);
  clReleaseProgram(program);
  print_kernel(kernel, program, devices[0]);
  std::cout << "values " << first_value(kernel, devices[0]) << ' ' << from_binary << '\n';
  clReleaseKernel(kernel);
}

/// One program, built with each of the options in turn.
void rebuild(const Words& arguments) {
  cl_program program = create(two_kernels);
  for (const std::string& options : arguments) {
    build(program, options);
    std::cout << value_of(program) << ' ';
  }
}

/// The argument is "library", "swapped" or empty. A header on disk is gone before the link.
void compile_and_link(const Words& arguments) {
  std::ofstream{"passing.h"} << "#define PASSING 3\n";
  cl_program header = create("int twice(int);");
  const char* name = "lib/twice.h";
  std::vector<cl_program> objects{
      create("#include \"lib/twice.h\"\n#include \"passing.h\"\n"
             "kernel void k(global int* out) { *out = twice(VALUE) + PASSING; }"),
      create("int twice(int x) { return x * VALUE; }")};
  clCompileProgram(objects[0], 0, nullptr, "-I. -DVALUE=10", 1, &header, &name, nullptr, nullptr);
  clCompileProgram(objects[1], 0, nullptr, "-DVALUE=2", 0, nullptr, nullptr, nullptr, nullptr);
  unlink("passing.h");
  for (const cl_program_build_info property : {CL_PROGRAM_BUILD_STATUS, CL_PROGRAM_BINARY_TYPE}) {
    cl_int value = -1;
    clGetProgramBuildInfo(objects[0], devices[0], property, sizeof value, &value, nullptr);
    std::cout << value << '\n';
  }
  const auto linked = [](const std::string& options, cl_uint count, const cl_program* inputs) {
    return clLinkProgram(context, 0, nullptr, options.c_str(), count, inputs, nullptr, nullptr,
                         nullptr);
  };
  if (arguments.at(0) == "library") {
    objects[1] = linked("-create-library", 1, &objects[1]);
  } else if (arguments[0] == "swapped") {
    std::swap(objects[0], objects[1]);
  }
  cl_program program = linked("", 2, objects.data());
  print_program(program, devices);
  cl_kernel kernel = clCreateKernel(program, "k", nullptr);
  print_kernel(kernel, program, devices[0]);
  print_program(program, devices);
  std::cout << "value " << first_value(kernel, devices[0]) << '\n';
}

/// Tries a build that may fail, and goes on either way.
void probe(const Words& arguments) {
  cl_program program = create(text_of(arguments.at(0)));
  const cl_int status = build(program, arguments.at(1));
  std::cout << status << ' ' << (status == CL_SUCCESS ? value_of(program) : 0) << '\n';
}

void show(const Words& arguments) {
  cl_program program = create(text_of(arguments.at(0)));
  build(program, arguments.at(1));
  print_program(program, devices);
}

/// A file and its options, and then the texts of headers that are all named "value.h". It also
/// builds the linked program, unless there is a file "once".
void compile_with_headers(const Words& arguments) {
  std::vector<cl_program> headers;
  std::transform(arguments.begin() + 2, arguments.end(), std::back_inserter(headers), create);
  std::vector<const char*> names(headers.size(), "value.h");
  cl_program object = create(text_of(arguments.at(0)));
  clCompileProgram(object, 0, nullptr, arguments.at(1).c_str(), headers.size(), headers.data(),
                   names.data(), nullptr, nullptr);
  cl_program program =
      clLinkProgram(context, 0, nullptr, "", 1, &object, nullptr, nullptr, nullptr);
  std::cout << (access("once", F_OK) == 0 ? 0 : build(program, "")) << ' ';
  std::cout << value_of(program) << '\n';
}

/// Builds for all devices at once, and then a second program for the last one alone.
void several_devices(const Words& /*arguments*/) {
  cl_program all = create(two_kernels);
  build(all, "-DVALUE=1");
  print_program(all, devices);
  cl_program last = create(two_kernels);
  clBuildProgram(last, 1, &devices.back(), "-DVALUE=2", nullptr, nullptr);
  std::cout << "values " << value_of(all) << ' ' << value_of(all, devices.back()) << ' '
            << value_of(last, devices.back()) << '\n';
}

void threads(const Words& /*arguments*/) {
  std::vector<int> sums(4);
  std::vector<std::thread> all;
  for (int& sum : sums) {
    all.emplace_back([&sum, value = all.size() % 2 + 1] {
      for (int i = 0; i < 5; ++i) {
        cl_program program = create(two_kernels);
        build(program, "-DVALUE=" + std::to_string(value));
        sum += value_of(program);
        clReleaseProgram(program);
      }
    });
  }
  for (std::size_t i = 0; i < all.size(); ++i) {
    all[i].join();
    std::cout << sums[i] << ' ';
  }
}

}  // namespace

std::string text_of(const std::string& path) {
  std::ifstream file{path, std::ios::binary};
  return {std::istreambuf_iterator<char>{file}, {}};
}

/// In two strings, of which only one has a length.
cl_program create(const std::string& source) {
  const char* parts[] = {source.c_str(), source.c_str() + 1};
  const std::size_t sizes[] = {1, 0};
  return clCreateProgramWithSource(context, 2, parts, sizes, nullptr);
}

int value_of(cl_program program, cl_device_id device, std::size_t items) {
  cl_kernel kernel = clCreateKernel(program, "k", nullptr);
  if (kernel == nullptr) {
    return -1;
  }
  const int value = first_value(kernel, device, items);
  clReleaseKernel(kernel);
  return value;
}

cl_int build(cl_program program, const std::string& options) {
  return clBuildProgram(program, 0, nullptr, options.c_str(), nullptr, nullptr);
}

int main(int argc, char** argv) try {
  const std::map<std::string, void (*)(const Words&)> scenarios{{"ask", ask},
                                                                {"devices", several_devices},
                                                                {"link", compile_and_link},
                                                                {"rebuild", rebuild},
                                                                {"run", run},
                                                                {"run-and-die", run_and_die},
                                                                {"threads", threads},
                                                                {"commands", use_command_buffer},
                                                                {"function", ask_for_function},
                                                                {"probe", probe},
                                                                {"by-device", build_by_device},
                                                                {"pictures", use_pictures},
                                                                {"show", show},
                                                                {"specialise", specialise},
                                                                {"sub-devices", use_sub_devices},
                                                                {"variable", use_variable},
                                                                {"headers", compile_with_headers}};
  cl_uint count = 0;
  clGetPlatformIDs(1, &platform, nullptr);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, devices.size(), devices.data(), &count);
  devices.resize(count);
  context = clCreateContext(nullptr, count, devices.data(), nullptr, nullptr, nullptr);
  scenarios.at(argc > 1 ? argv[1] : "")({argv + 2, argv + argc});
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

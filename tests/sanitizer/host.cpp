// An OpenCL program that knows nothing of clpc.
//   sanitized_host all FILE OPTIONS          launches each kernel of bugs.cl, and prints `out`
//   sanitized_host all-cleared FILE OPTIONS  the same, but `out` starts as zeros
//   sanitized_host random FILE...            launches each of these random programs
//   sanitized_host SCENARIO wrong|right      makes one mistake of the host's, or does not
#define CL_TARGET_OPENCL_VERSION 120
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <algorithm>
#include <fstream>
#include <functional>
#include <iostream>
#include <iterator>
#include <map>
#include <numeric>
#include <vector>

namespace {

cl_device_id device;
cl_context context;
cl_command_queue queue;

cl_program create(const std::string& source) {
  const char* text = source.c_str();
  return clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
}

cl_program build(const std::string& source, const std::string& options = "") {
  cl_program program = create(source);
  if (clBuildProgram(program, 0, nullptr, ("-w " + options).c_str(), nullptr, nullptr) !=
      CL_SUCCESS) {
    std::string log(10000, '\0');
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, log.size(), log.data(), nullptr);
    throw std::runtime_error{log.substr(0, log.find('\0'))};
  }
  return program;
}

std::string text_of(const std::string& path) {
  std::ifstream file{path};
  return {std::istreambuf_iterator<char>{file}, {}};
}

cl_mem unwritten(std::size_t count) {
  return clCreateBuffer(context, CL_MEM_READ_WRITE, count * sizeof(int), nullptr, nullptr);
}

cl_mem holding(std::vector<unsigned> values, cl_mem_flags flags = CL_MEM_READ_WRITE) {
  return clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, values.size() * sizeof(int),
                        values.data(), nullptr);
}

cl_mem counting(std::size_t count, cl_mem_flags flags = CL_MEM_READ_WRITE) {
  std::vector<unsigned> values(count);
  std::iota(values.begin(), values.end(), 0);
  return holding(values, flags);
}

template <class T>
void set(cl_kernel kernel, cl_uint index, const T& value) {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): T can be a handle.
  clSetKernelArg(kernel, index, sizeof(T), static_cast<const void*>(&value));
}

void launch(cl_kernel kernel, std::size_t items, std::size_t group, cl_event after = nullptr) {
  const cl_int status =
      clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, &group, after != nullptr ? 1 : 0,
                             after != nullptr ? &after : nullptr, nullptr);
  std::cout << (status == CL_SUCCESS ? "" : "status " + std::to_string(status) + " ");
}

void print(cl_mem buffer, std::size_t count) {
  std::vector<int> values(count);
  clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, count * sizeof(int), values.data(), 0, nullptr,
                      nullptr);
  std::copy(values.begin(), values.end(), std::ostream_iterator<int>{std::cout, " "});
  std::cout << '\n';
}

void launch_all(const std::string& path, const std::string& options, bool clears) {
  std::vector<cl_kernel> kernels(100);
  cl_uint count = 0;
  cl_program program = build(text_of(path), options);
  clCreateKernelsInProgram(program, 100, kernels.data(), &count);
  kernels.resize(count);
  for (cl_kernel kernel : kernels) {
    cl_mem out = clears ? holding(std::vector<unsigned>(64)) : unwritten(64);
    set(kernel, 0, out);
    set(kernel, 1, counting(64, CL_MEM_READ_ONLY));
    clSetKernelArg(kernel, 2, 16 * sizeof(int), nullptr);
    set(kernel, 3, 64);
    launch(kernel, 64, 16);
    print(out, 64);
  }
}

void launch_random(const std::string& path) {
  cl_kernel kernel = clCreateKernel(build(text_of(path)), "k", nullptr);
  cl_mem out = counting(160);
  set(kernel, 0, out);
  set(kernel, 1, holding({3, 0, 7, 1, 0xFFFFFFFF, 2, 0x80000000, 1001, 5, 6}));
  launch(kernel, 16, 8);
  print(out, 160);
}

constexpr const char* adding = R"(// The kernel is on line 2.
kernel void add(global int* out, global const int* in, int amount, local int* room) {
  room[get_local_id(0)] = in[get_global_id(0)];
  out[get_global_id(0)] = room[get_local_id(0)] + amount;
})";

struct Scene {
  bool is_wrong;
  cl_program program = build(adding);
  cl_kernel kernel = clCreateKernel(program, "add", nullptr);
  cl_mem out = holding(std::vector<unsigned>(256));
  cl_mem in = counting(256);

  void set_all() const {
    set(kernel, 0, out);
    set(kernel, 1, in);
    set(kernel, 2, 100);
    clSetKernelArg(kernel, 3, 8 * sizeof(int), nullptr);
  }

  void use_program(cl_program other) {
    kernel = clCreateKernel(other, "add", nullptr);
    if (is_wrong) {
      out = counting(255);
    }
    set_all();
  }
};

void use_sub_buffer(const Scene& scene) {
  const cl_buffer_region region{1024, scene.is_wrong ? 1020U : 1024U};
  set(scene.kernel, 1,
      clCreateSubBuffer(counting(1024), 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr));
}

void write_in_parts(const Scene& scene) {
  cl_mem in = unwritten(256);
  const std::vector<int> values(64, 5);
  const std::size_t origin[] = {0, 2, 0};
  const std::size_t none[] = {0, 0, 0};
  const std::size_t region[] = {scene.is_wrong ? 124U : 128U, 2, 1};
  clEnqueueWriteBuffer(queue, in, CL_TRUE, 0, 256, values.data(), 0, nullptr, nullptr);
  clEnqueueWriteBufferRect(queue, in, CL_TRUE, origin, none, region, 128, 0, 0, 0, values.data(), 0,
                           nullptr, nullptr);
  clEnqueueFillBuffer(queue, in, values.data(), 4, 512, 256, 0, nullptr, nullptr);
  clEnqueueCopyBuffer(queue, scene.in, in, 0, 768, 128, 0, nullptr, nullptr);
  void* mapped =
      clEnqueueMapBuffer(queue, in, CL_TRUE, CL_MAP_WRITE, 896, 128, 0, nullptr, nullptr, nullptr);
  std::fill_n(static_cast<int*>(mapped), 32, 6);
  clEnqueueUnmapMemObject(queue, in, mapped, 0, nullptr, nullptr);
  set(scene.kernel, 1, in);
}

void write_by_an_earlier_launch(const Scene& scene) {
  cl_mem between = unwritten(256);
  set(scene.kernel, 0, between);
  launch(scene.kernel, scene.is_wrong ? 248 : 256, 8);
  set(scene.kernel, 0, scene.out);
  set(scene.kernel, 1, between);
}

void link_units(Scene& scene) {
  cl_program header = create("\n\nvoid put(global int* at, int value) { *at = value; }");
  const char* name = "lib/put.h";
  const cl_program units[] = {create("#include \"lib/put.h\""),
                              create(R"(void put(global int*, int);
    kernel void add(global int* out, global const int* in, int amount, local int* room) {
      put(out + get_global_id(0), in[get_global_id(0)] + AMOUNT);
    })")};
  clCompileProgram(units[0], 0, nullptr, "", 1, &header, &name, nullptr, nullptr);
  clCompileProgram(units[1], 0, nullptr, "-DAMOUNT=amount", 0, nullptr, nullptr, nullptr, nullptr);
  scene.use_program(clLinkProgram(context, 0, nullptr, "", 2, units, nullptr, nullptr, nullptr));
}

void load_binary(Scene& scene) {
  std::size_t size = 0;
  clGetProgramInfo(scene.program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr);
  std::vector<unsigned char> bytes(size);
  const unsigned char* start = bytes.data();
  clGetProgramInfo(scene.program, CL_PROGRAM_BINARIES, sizeof start, static_cast<void*>(&start),
                   nullptr);
  cl_program program =
      clCreateProgramWithBinary(context, 1, &device, &size, &start, nullptr, nullptr);
  clBuildProgram(program, 0, nullptr, "", nullptr, nullptr);
  scene.use_program(program);
}

void wait_for_user_event(const Scene& scene) {
  cl_event gate = clCreateUserEvent(context, nullptr);
  launch(scene.kernel, 256, 8, gate);
  clSetUserEventStatus(gate, CL_COMPLETE);
}

const std::map<std::string, std::function<void(Scene&)>> scenarios{
    {"size", [](Scene& s) { s.is_wrong ? set(s.kernel, 2, cl_long{100}) : set(s.kernel, 2, 100); }},
    {"scalar-for-buffer",
     [](Scene& s) { s.is_wrong ? set(s.kernel, 1, cl_long{4096}) : set(s.kernel, 1, s.in); }},
    {"buffer-for-scalar",
     [](Scene& s) { s.is_wrong ? set(s.kernel, 2, s.in) : set(s.kernel, 2, 100); }},
    {"buffer-for-local",
     [](Scene& s) { s.is_wrong ? set(s.kernel, 3, s.in) : set(s.kernel, 1, s.in); }},
    {"never-set",
     [](Scene& s) {
       if (s.is_wrong) {
         s.kernel = clCreateKernel(s.program, "add", nullptr);
       }
     }},
    {"released", [](Scene& s) { s.is_wrong ? clReleaseMemObject(s.in) : clRetainMemObject(s.in); }},
    {"released-first",
     [](Scene& s) {
       s.is_wrong ? clReleaseMemObject(s.in) : clRetainMemObject(s.in);
       set(s.kernel, 1, s.in);
     }},
    {"small-buffer", [](Scene& s) { s.use_program(s.program); }},
    {"small-local", [](Scene& s) { clSetKernelArg(s.kernel, 3, s.is_wrong ? 8 : 32, nullptr); }},
    {"null-buffer", [](Scene& s) { set(s.kernel, 1, s.is_wrong ? cl_mem{} : s.in); }},
    {"sub-buffer", use_sub_buffer},
    {"written-in-parts", write_in_parts},
    {"written-earlier", write_by_an_earlier_launch},
    {"linked", link_units},
    {"binary", load_binary},
    {"user-event", wait_for_user_event},
};

void play(const std::string& name, bool is_wrong) {
  Scene scene{is_wrong};
  scene.set_all();
  scenarios.at(name)(scene);
  launch(scene.kernel, 256, 8);
  print(scene.out, 255);
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words{argv + 1, argv + argc};
  cl_platform_id platform = nullptr;
  clGetPlatformIDs(1, &platform, nullptr);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
  context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  queue = clCreateCommandQueue(context, device, 0, nullptr);
  if (words.at(0) == "all" || words[0] == "all-cleared") {
    launch_all(words.at(1), words.at(2), words[0] != "all");
  } else if (words[0] == "random") {
    std::for_each(words.begin() + 1, words.end(), launch_random);
  } else {
    play(words[0], words.at(1) == "wrong");
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 3;
}

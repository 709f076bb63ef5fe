// Usage: random_calls WORLD FIRST_SEED COUNT
// Makes random calls on programs and kernels, and prints every answer and value. Each seed is one
// sequence. It knows nothing of clpc, and prints the same in every run.
#include <deque>
#include <iostream>

#include "transcript.hpp"
#include "world.hpp"

namespace {

cl_device_id device;
cl_context context;
cl_command_queue queue;

cl_program create(const std::string& source) {
  const char* text = source.c_str();
  return clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
}

/// Drivers crash on much that OpenCL forbids, so a sequence keeps to what has a defined answer.
class Sequence {
 public:
  Sequence(const World& world, unsigned seed) : world_{world}, dice_{seed} {}

  void run() {
    add_program();
    for (int i = 0; i < 12; ++i) {
      Program& program = dice_.pick(programs_);
      const std::size_t choice = dice_.below(16);
      if (choice < 2 || (program.state == State::fresh && choice < 12)) {
        dice_.below(3) == 0 ? compile(program) : build(program);
      } else if (choice < 7) {
        program.state == State::compiled ? link(program) : add_kernel(program);
      } else if (choice < 10) {
        print_program(program.handle, {device}, false);
      } else if (choice < 14) {
        use_kernel(program);
      } else if (choice == 14) {
        release_kernels(program);
      } else {
        add_program();
      }
    }
    for (Program& program : programs_) {
      finish(program);
    }
  }

 private:
  enum class State : std::uint8_t { fresh, compiled, built, failed };

  struct Program {
    cl_program handle;
    bool is_linked = false;
    State state = State::fresh;
    std::vector<cl_kernel> kernels = {};
  };

  void add_program() { programs_.push_back({create(dice_.pick(world_.sources))}); }

  static void show(const char* call, cl_int status, Program& program, State success) {
    std::cout << call << ": " << status << '\n';
    if (status != CL_INVALID_OPERATION) {
      program.state = status == CL_SUCCESS ? success : State::failed;
    }
  }

  void build(Program& program) {
    const char* options = dice_.pick(world_.options).c_str();
    const cl_uint count = dice_.below(2);
    if (!program.is_linked) {
      release_kernels(program);
      show("build",
           clBuildProgram(program.handle, count, count != 0 ? &device : nullptr, options, nullptr,
                          nullptr),
           program, State::built);
    }
  }

  void compile(Program& program) {
    const std::size_t choice = dice_.below(world_.options.size());
    std::vector<cl_program> headers;
    std::vector<const char*> names;
    for (std::size_t i = 0; i < choice + choice / 2; ++i) {
      headers.push_back(create(world_.headers[i].second));
      names.push_back(world_.headers[i].first.c_str());
    }
    if (!program.is_linked) {
      release_kernels(program);
      show("compile",
           clCompileProgram(program.handle, 0, nullptr, world_.options[choice].c_str(),
                            headers.size(), headers.empty() ? nullptr : headers.data(),
                            headers.empty() ? nullptr : names.data(), nullptr, nullptr),
           program, State::compiled);
    }
    for (cl_program header : headers) {
      clReleaseProgram(header);
    }
  }

  void link(const Program& object) {
    cl_int status = 0;
    cl_program linked =
        clLinkProgram(context, 0, nullptr, "", 1, &object.handle, nullptr, nullptr, &status);
    std::cout << "link: " << status << '\n';
    if (status == CL_SUCCESS) {
      programs_.push_back({linked, true, State::built});
    }
  }

  void add_kernel(Program& program) {
    if (program.state != State::built) {
      return;
    }
    cl_kernel kernels[2] = {};
    cl_uint count = 1;
    cl_int status = 0;
    if (const std::size_t choice = dice_.below(4); choice == 0) {
      status = clCreateKernelsInProgram(program.handle, 2, kernels, &count);
    } else {
      kernels[0] = clCreateKernel(program.handle, choice == 1 ? "other" : "k", &status);
    }
    std::cout << "kernels: " << status << '\n';
    program.kernels.insert(program.kernels.end(), kernels,
                           kernels + (status == CL_SUCCESS ? count : 0));
  }

  void use_kernel(Program& program) {
    if (!program.kernels.empty()) {
      print_kernel(dice_.pick(program.kernels), program.handle, device);
    }
  }

  static void release_kernels(Program& program) {
    for (cl_kernel kernel : program.kernels) {
      clReleaseKernel(kernel);
    }
    program.kernels.clear();
  }

  /// The launch comes last, since a driver lets go of its kernel when it likes.
  static void finish(Program& program) {
    cl_kernel kernel =
        program.state == State::built ? clCreateKernel(program.handle, "k", nullptr) : nullptr;
    release_kernels(program);
    clReleaseProgram(program.handle);
    if (kernel == nullptr) {
      return;
    }
    cl_mem out = clCreateBuffer(context, 0, sizeof(cl_uint), nullptr, nullptr);
    cl_uint value = 0;
    const std::size_t one = 1;
    clSetKernelArg(kernel, 0, sizeof(cl_mem), static_cast<const void*>(&out));
    clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &one, &one, 0, nullptr, nullptr);
    clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof value, &value, 0, nullptr, nullptr);
    std::cout << "value " << value << '\n';
    clReleaseMemObject(out);
    clReleaseKernel(kernel);
  }

  const World& world_;
  Dice dice_;
  std::deque<Program> programs_;
};

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words{argv, argv + argc};
  const World world = make_world(std::stoul(words.at(1)));
  cl_platform_id platform = nullptr;
  clGetPlatformIDs(1, &platform, nullptr);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
  context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  queue = clCreateCommandQueue(context, device, 0, nullptr);
  const unsigned first = std::stoul(words.at(2));
  for (unsigned seed = first; seed < first + std::stoul(words.at(3)); ++seed) {
    std::cout << "seed " << seed << '\n' << std::flush;
    Sequence{world, seed}.run();
  }
  clFinish(queue);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

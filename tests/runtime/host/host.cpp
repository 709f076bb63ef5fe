// Usage: host SCENARIO [ARGUMENT...]
// An application for the tests that need a whole process. It prints what its kernels computed.
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <optional>
#include <thread>

#include "put.hpp"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

namespace {

using clpc::Buffer;
using clpc::Options;
using clpc::Queue;
using kernels::put::Program;
using Words = std::vector<std::string>;

/// Prints the image, and 7 times FACTOR.
void report(const Program& program, const Queue& queue) {
  Buffer<int> out{queue, 1};
  program.put(queue, 1, out, 0, 7);
  std::printf("%s %d\n", program.image().c_str(), out.read(queue)[0]);
  std::fflush(stdout);
}

/// The first argument is a bundle. It is loaded with each further one as its options.
void load(const Words& arguments) {
  const Queue queue;
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    report({clpc::Bundle::open(arguments[0]), queue, Options{}.build_options(arguments[i])}, queue);
  }
}

/// As `load` with no options, for each bundle. It goes on after an error.
void load_each(const Words& bundles) {
  const Queue queue;
  for (const std::string& path : bundles) {
    try {
      report({clpc::Bundle::open(path), queue}, queue);
    } catch (const clpc::Error&) {
      std::puts("error");
    }
  }
}

template <class Work>
void on_threads(int count, Work work) {
  std::vector<std::thread> threads;
  threads.reserve(count);
  for (int i = 0; i < count; ++i) {
    threads.emplace_back(work, i);
  }
  for (std::thread& thread : threads) {
    thread.join();
  }
}

/// Half of the threads share a queue. All start while the program is still loading.
void threads(const Words& arguments) {
  const int launches = std::stoi(arguments.at(0));
  const Queue shared;
  const Program program{shared, Options{}.in_background()};
  int right[8] = {};
  on_threads(8, [&](int id) {
    const Queue queue = id % 2 == 0 ? shared : Queue{};
    const Program copy = program;  // NOLINT(performance-unnecessary-copy-initialization)
    Buffer<int> out{queue, launches};
    for (int i = 0; i < launches; ++i) {
      copy.put(queue, 1, out, i, id * launches + i);
    }
    const std::vector<int> values = out.read(queue);
    for (int i = 0; i < launches; ++i) {
      right[id] += values[i] == id * launches + i ? 1 : 0;
    }
  });
  for (const int count : right) {
    std::printf("%d ", count);
  }
}

/// One program and context for all devices of the platform, with a thread for each. With an
/// argument, the threads load and launch at the same time.
void devices(const Words& arguments) {
  std::vector<cl_device_id> ids;
  for (const clpc::Device& device : clpc::Device::all()) {
    ids.push_back(device.native());
  }
  const auto count = static_cast<cl_uint>(ids.size());
  cl_context context = clCreateContext(nullptr, count, ids.data(), nullptr, nullptr, nullptr);
  const Program program{context, ids[0], Options{}.in_background(!arguments.empty())};
  Buffer<int> out{Queue{context, ids[0]}, count};
  const auto put = [&](int i) { program.put(Queue{context, ids[i]}, 1, out, i, 10 + i).wait(); };
  if (arguments.empty()) {
    for (cl_uint i = 0; i < count; ++i) {
      std::thread{put, i}.join();
    }
  } else {
    on_threads(static_cast<int>(count), put);
  }
  for (const int value : out.read(Queue{context, ids[0]})) {
    std::printf("%d ", value);
  }
  clReleaseContext(context);
}

/// Starts a program for each of the options, and only then uses them.
void background(const Words& arguments) {
  const Queue queue;
  std::vector<Program> programs;
  for (const std::string& options : arguments) {
    programs.emplace_back(queue, Options{}.build_options(options).in_background());
  }
  for (const Program& program : programs) {
    while (!program.is_ready()) {
      std::this_thread::sleep_for(std::chrono::milliseconds{1});
    }
    try {
      program.wait();
      report(program, queue);
    } catch (const clpc::Error& error) {
      std::printf("error %d\n", error.status());
    }
  }
}

// These are older than the driver, and so are destroyed after it has cleaned up.
std::optional<Queue> global_queue;
std::vector<Program> global_programs;
Buffer<int> global_buffer;
clpc::Event global_event;

void globals(const Words& /*arguments*/) {
  const Queue& queue = global_queue.emplace();
  const Program& program = global_programs.emplace_back(queue);
  global_buffer = {queue, 1};
  global_event = program.put(queue, 1, global_buffer, 0, 1);
  report(program, queue);
}

/// These are younger than the driver, and so are destroyed before it cleans up.
void statics(const Words& /*arguments*/) {
  static const Queue queue;
  static const Program program{queue};
  static Buffer<int> buffer{queue, 1};
  static const clpc::Event event = program.put(queue, 1, buffer, 0, 1);
  report(program, queue);
}

void exit_while_loading(const Words& /*arguments*/) {
  const Queue queue;
  for (int i = 0; i < 16; ++i) {
    global_programs.emplace_back(queue, Options{}.define("FACTOR", i).in_background());
  }
  std::this_thread::sleep_for(std::chrono::milliseconds{30});
}

void wait_for(pid_t child) {
  int status = -1;
  waitpid(child, &status, 0);
  std::printf("child %d\n", status);
  std::fflush(stdout);
}

/// The driver must hold the first build back until a second one comes.
void fork_while_loading(const Words& /*arguments*/) {
  const Queue queue;
  const Program program{queue, Options{}.define("FACTOR", 2).in_background()};
  std::this_thread::sleep_for(std::chrono::milliseconds{200});
  if (const pid_t child = fork(); child != 0) {
    wait_for(child);
    report(Program{queue, Options{}.define("FACTOR", 3)}, queue);
    report(program, queue);
    return;
  }
  alarm(20);
  try {
    program.wait();
  } catch (const clpc::Error& error) {
    std::puts(error.what());
  }
}

/// Both sides read the argument, a bundle, from one open file at the same time.
void fork_and_read(const Words& arguments) {
  const clpc::Bundle bundle = clpc::Bundle::open(arguments.at(0));
  const pid_t child = fork();
  const Queue queue;
  for (int i = 0; i < 300; ++i) {
    const Program program{bundle, queue, Options{}.image("native")};
  }
  if (child != 0) {
    wait_for(child);
    report({bundle, queue}, queue);
  }
}

/// A launch on a second queue waits for an event that comes late.
void free_svm_in_use(const Words& /*arguments*/) {
  const Queue own;
  const Queue other;
  const Program program{own};
  cl_event gate = clCreateUserEvent(own.context(), nullptr);
  std::optional<clpc::SvmBuffer<int>> values{{own, 4}};
  const clpc::Event done = program.put(other, 1, clpc::svm(values->native() + 1), 0, 7, gate);
  std::thread opener{[&] {
    std::this_thread::sleep_for(std::chrono::milliseconds{300});
    clSetUserEventStatus(gate, CL_COMPLETE);
  }};
  values.reset();
  cl_int state = CL_QUEUED;
  clGetEventInfo(done.native(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, nullptr);
  std::puts(state == CL_COMPLETE ? "freed after the launch" : "freed too early");
  opener.join();
}

/// The second launch waits for the first, which a driver may still be holding back.
void two_queues(const Words& /*arguments*/) {
  const Queue first;
  const Queue second;
  const Program program{first};
  Buffer<int> out{first, 1};
  cl_event gate = clCreateUserEvent(first.context(), nullptr);
  const clpc::Event one = program.put(first, 1, out, 0, 1, gate);
  program.put(first, 1, out, 0, 1, one);
  std::fputs("on another queue\n", stderr);
  const clpc::Event last = program.put(first, 1, out, 0, 2);
  program.put(second, 1, out, 0, 3, last);
  std::fputs("by hand\n", stderr);
  second.flush();
  clSetUserEventStatus(gate, CL_COMPLETE);
  std::printf("%d", out.read(second)[0]);
}

/// The argument is the size of the buffer for a `constant` parameter.
void large_constant(const Words& arguments) {
  const Queue queue;
  Buffer<int> out{queue, 1};
  const Buffer<int> table{queue, std::vector<int>(std::stoul(arguments.at(0)) / sizeof(int), 5)};
  Program{queue}.spare(queue, 1, out, table);
  std::printf("%d", out.read(queue)[0]);
}

/// The argument is this file, built as a plug-in.
void plug_in(const Words& arguments) {
  const Queue keeps_the_driver_loaded;
  void* library = dlopen(arguments.at(0).c_str(), RTLD_NOW);
  reinterpret_cast<void (*)()>(dlsym(library, "fill_globals"))();
  std::fputs("unloading\n", stderr);
  dlclose(library);
  std::fputs("unloaded\n", stderr);
}

}  // namespace

extern "C" __attribute__((visibility("default"))) void fill_globals() {
  globals({});
}

int main(int argc, char** argv) try {
  const std::pair<std::string, void (*)(const Words&)> scenarios[] = {
      {"load", load},
      {"load-each", load_each},
      {"threads", threads},
      {"devices", devices},
      {"globals", globals},
      {"statics", statics},
      {"background", background},
      {"plug-in", plug_in},
      {"exit-while-loading", exit_while_loading},
      {"fork-while-loading", fork_while_loading},
      {"fork-and-read", fork_and_read},
      {"free-svm-in-use", free_svm_in_use},
      {"two-queues", two_queues},
      {"large-constant", large_constant}};
  for (const auto& [name, scenario] : scenarios) {
    if (argc > 1 && name == argv[1]) {
      scenario({argv + 2, argv + argc});
      return 0;
    }
  }
  return 2;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

// Usage: check_speed FILE.cl...
// Compares one `clpc check` of the files with `clang -fsyntax-only` on them, file after file.
#include <sys/resource.h>

#include <cstdio>

#include "measure.hpp"

namespace {

using Command = std::vector<std::string>;

constexpr int runs = 9;

double children_cpu_seconds() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

struct Contestant {
  const char* name;
  std::vector<Command> commands;
  std::vector<double> wall = {};
  std::vector<double> cpu = {};

  void run() {
    const double before = children_cpu_seconds();
    wall.push_back(clpc::bench::seconds_for([&] {
      for (const Command& command : commands) {
        clpc::bench::output_of(command);
      }
    }));
    cpu.push_back(children_cpu_seconds() - before);
  }
};

void compare(const Command& files) {
  const std::string clang = clpc::process::find_program("clang-22");
  if (files.empty() || clang.empty()) {
    throw std::runtime_error{"usage: check_speed FILE.cl..., with clang-22 on PATH"};
  }
  Contestant baseline{"clang -fsyntax-only", {}};
  Contestant check{"clpc check", {{CLPC_PROGRAM, "check"}}};
  for (const std::string& file : files) {
    baseline.commands.push_back(
        {clang, "-fsyntax-only", "--target=spirv64", "-cl-std=CL1.2", file});
    check.commands[0].push_back(file);
  }
  for (int i = 0; i < runs; ++i) {
    baseline.run();
    check.run();
  }
  using clpc::bench::median;
  std::printf("%zu files, medians of %d runs in turns\n", files.size(), runs);
  for (const Contestant& each : {baseline, check}) {
    std::printf("%-20s wall %.3f s (%.2f x)   CPU %.3f s (%.2f x)\n", each.name, median(each.wall),
                median(each.wall) / median(baseline.wall), median(each.cpu),
                median(each.cpu) / median(baseline.cpu));
  }
}

}  // namespace

int main(int argc, char** argv) {
  try {
    compare({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}

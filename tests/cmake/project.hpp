// A project that calls add_opencl_kernel(), written by the test.
#pragma once

#include <set>

#include "base/text.hpp"
#include "consumers/consumer.hpp"

namespace clpc::test {

using testing::ElementsAre;
using testing::IsEmpty;

/// Defines `int RUN()`, which gives what the kernel `k` of the program `k` computes.
inline constexpr const char* launcher = R"(#include "k.hpp"
extern "C" int RUN() {
  clpc::Queue queue;
  clpc::Buffer<int> out{queue, 1};
  kernels::k::Program{queue}.k(queue, 1, out);
  return out.read(queue)[0];
}
)";

inline std::string kernel_giving(const std::string& value) {
  return "kernel void k(global int* out) { *out = " + value + "; }\n";
}

class AddOpenclKernel : public ConsumerTest {
 protected:
  void SetUp() override { install("prefix"); }

  void source(const std::string& name, const std::string& content) const {
    write(project + "/" + name, content);
  }

  test::Run configure(const std::string& lists, const std::string& generator = "Ninja",
                      Words settings = {}) const {
    source("CMakeLists.txt", "cmake_minimum_required(VERSION 3.21)\nproject(app CXX)\n" + lists);
    settings.insert(settings.begin(), {"cmake", "-S", project, "-B", build, "-G", generator,
                                       "-DCMAKE_PREFIX_PATH=" + path("prefix")});
    return run(settings);
  }

  static std::string app_with(const std::string& keywords) {
    return "find_package(clpc REQUIRED)\nadd_executable(app main.cpp)\nadd_opencl_kernel(app " +
           keywords + ")\n";
  }

  /// A main.cpp that prints what `launcher` gives.
  void write_main() const {
    source("main.cpp", std::string{launcher} +
                           "#include <cstdio>\nint main() { std::printf(\"%d\", RUN()); }\n");
  }

  /// Builds, and gives the programs and the files that were compiled, sorted.
  Words rebuild(const Variables& variables = {}, const std::string& configuration = "Debug") const {
    const test::Run result =
        run({"cmake", "--build", build, "--config", configuration, "-j", "4"}, variables);
    EXPECT_THAT(result, Succeeds());
    std::multiset<std::string> names;
    for (const std::string& line : base::split(result.out, "\n")) {
      const std::string last = line.substr(line.find_last_of(" /") + 1);
      if (base::contains(line, "] Compiling") || base::contains(line, "] Building")) {
        names.insert(last);
      } else if (base::contains(line, "] Checking")) {
        names.insert(last + " checked");
      }
    }
    return {names.begin(), names.end()};
  }
};

}  // namespace clpc::test

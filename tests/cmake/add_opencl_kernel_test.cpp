#include <set>

#include "consumers/consumer.hpp"
#include "support/drivers.hpp"
#include "system/text.hpp"

namespace clpc::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// Defines `int RUN()`, which gives what the kernel `k` of the program `k` computes.
constexpr const char* launcher = R"(#include "k.hpp"
extern "C" int RUN() {
  clpc::Queue queue;
  clpc::Buffer<int> out{queue, 1};
  kernels::k::Program{queue}.k(queue, 1, out);
  return out.read(queue)[0];
}
)";

std::string kernel_giving(const std::string& value) {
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
    for (const std::string& line : detail::split(result.out, "\n")) {
      const std::string last = line.substr(line.find_last_of(" /") + 1);
      if (detail::contains(line, "] Compiling") || detail::contains(line, "] Building")) {
        names.insert(last);
      } else if (detail::contains(line, "] Checking")) {
        names.insert(last + " checked");
      }
    }
    return {names.begin(), names.end()};
  }
};

class WithEachGenerator : public AddOpenclKernel, public testing::WithParamInterface<std::string> {
 protected:
  static bool multi_config() { return GetParam() == "Ninja Multi-Config"; }
  static std::string app() { return build + (multi_config() ? "/Debug/app" : "/app"); }
};

INSTANTIATE_TEST_SUITE_P(AddOpenclKernel, WithEachGenerator,
                         testing::Values("Ninja", "Ninja Multi-Config", "Unix Makefiles"),
                         [](const auto& each) {
                           return detail::join(detail::split(each.param, " -"), "");
                         });

TEST_P(WithEachGenerator, RebuildsJustWhatChanged) {
  write_main();
  source("k.cl", "#include \"value.h\"\n" + kernel_giving("VALUE + EXTRA"));
  source("my lib/value.h", "#define VALUE 10");
  source("other.cl", fill_kernel);
  const auto lists = [](const std::string& extra) {
    return app_with("SOURCES k.cl INCLUDE_DIRECTORIES \"my lib\" DEFINITIONS EXTRA=" + extra) +
           "add_opencl_kernel(app SOURCES other.cl)\n";
  };
  ASSERT_THAT(configure(lists("100"), GetParam()), Succeeds());
  rebuild();
  EXPECT_THAT(run({app()}), Prints("110"));
  EXPECT_THAT(rebuild(), IsEmpty());

  source("my lib/value.h", "#define VALUE 20");
  EXPECT_THAT(rebuild(), ElementsAre("k", "k.hpp.cpp.o"));
  EXPECT_THAT(run({app()}), Prints("120"));

  ASSERT_THAT(configure(lists("200"), GetParam()), Succeeds());
  EXPECT_THAT(rebuild(), ElementsAre("k", "k.hpp.cpp.o"));
  EXPECT_THAT(run({app()}), Prints("220"));

  // A new body, which no longer includes a header that is gone.
  source("k.cl", kernel_giving("7"));
  std::filesystem::remove(path(project + "/my lib/value.h"));
  EXPECT_THAT(rebuild(), ElementsAre("k", "k.hpp.cpp.o"));
  EXPECT_THAT(run({app()}), Prints("7"));
  EXPECT_THAT(rebuild(), IsEmpty());

  source("k.cl", kernel_giving("8") + fill_kernel);
  EXPECT_THAT(rebuild(), ElementsAre("k", "k.hpp.cpp.o", "main.cpp.o"));
  EXPECT_THAT(run({app()}), Prints("8"));

  ASSERT_THAT(run({"touch", "prefix/bin/clpc"}), Succeeds());
  EXPECT_THAT(rebuild(), ElementsAre("k", "k.hpp.cpp.o", "other", "other.hpp.cpp.o"));
  EXPECT_THAT(rebuild(), IsEmpty());
}

/// Every program here is named `k`, and all end up in one process.
TEST_P(WithEachGenerator, ServesEveryKindOfTargetFromAnyFolder) {
  source("run.cpp", launcher);
  source("k.cl", kernel_giving("VALUE"));
  source("one/k.cl", kernel_giving("4"));
  source("two/k.cl", kernel_giving("5"));
  source("main.cpp", R"(#include <dlfcn.h>
#include <cstdio>
extern "C" int run_STATIC(), run_SHARED(), run_OBJECT();
int plug_in(const char* path) {
  return reinterpret_cast<int (*)()>(dlsym(dlopen(path, RTLD_NOW | RTLD_GLOBAL), "RUN"))();
}
int main() {
  std::printf("%d %d %d ", run_STATIC(), run_SHARED(), run_OBJECT());
  std::printf("%d %d", plug_in(ONE), plug_in(TWO));
})");
  source("one/CMakeLists.txt", R"(find_package(clpc REQUIRED)
add_opencl_kernel(one SOURCES k.cl)
add_opencl_kernel(in_STATIC SOURCES ../k.cl DEFINITIONS VALUE=1)
)");
  ASSERT_THAT(configure(R"(add_executable(app main.cpp)
foreach(kind STATIC SHARED OBJECT)
  add_library(in_${kind} ${kind} run.cpp)
  target_compile_definitions(in_${kind} PRIVATE RUN=run_${kind})
  target_link_libraries(app in_${kind})
endforeach()
add_library(one MODULE run.cpp)
add_library(two MODULE run.cpp)
target_compile_definitions(app PRIVATE ONE="$<TARGET_FILE:one>" TWO="$<TARGET_FILE:two>")
add_subdirectory(one)
add_opencl_kernel(in_SHARED SOURCES k.cl DEFINITIONS VALUE=2)
add_opencl_kernel(in_OBJECT SOURCES k.cl DEFINITIONS VALUE=3)
add_opencl_kernel(two SOURCES two/k.cl)
)",
                        GetParam(), {"-DCMAKE_UNITY_BUILD=ON"}),
              Succeeds());
  rebuild();
  EXPECT_THAT(run({app()}), Prints("1 2 3 4 5"));
  EXPECT_THAT(rebuild(), IsEmpty());

  source("one/k.cl", kernel_giving("6"));
  EXPECT_THAT(rebuild(), ElementsAre("k", "k.hpp.cpp.o"));
  EXPECT_THAT(run({app()}), Prints("1 2 3 6 5"));
}

TEST_F(AddOpenclKernel, ExpressionsFollowTheConfiguration) {
  source("main.cpp", "#include \"k.hpp\"\nnamespace kernels = app::gpu;\n" + std::string{launcher} +
                         "#include <cstdio>\nint main() { std::printf(\"%d\", RUN()); }\n");
  source("k.cl", "#include \"value.h\"\nconstant char text[] = TEXT;\n" +
                     kernel_giving("VALUE + A + B + sizeof text + __OPENCL_C_VERSION__ * 1000"));
  source("debug/value.h", "#define VALUE 10");
  source("release/value.h", "#define VALUE 20");
  source("probe.cl", fill_kernel);
  ASSERT_THAT(configure(app_with(R"(SOURCES k.cl $<$<CONFIG:Debug>:probe.cl> NAMESPACE app::gpu
    STANDARD $<IF:$<CONFIG:Debug>,CL1.1,CL1.2> TARGETS $<$<CONFIG:Release>:native;spirv>
    INCLUDE_DIRECTORIES $<$<CONFIG:Debug>:absent;debug> ${CMAKE_SOURCE_DIR}/$<LOWER_CASE:$<CONFIG>>
    DEFINITIONS "TEXT=\"a, b>\"" $<$<BOOL:0>:VALUE=0> "$<$<CONFIG:Debug>:A=100;B=200>"
    OPTIONS $<$<CONFIG:Release>:-DA=0;-D;B=0>)"),
                        "Ninja Multi-Config"),
              Succeeds());
  EXPECT_THAT(rebuild({}, "Debug"), testing::Contains("probe"));
  EXPECT_THAT(rebuild({}, "Release"), ElementsAre("k", "k.hpp.cpp.o", "main.cpp.o"));
  EXPECT_THAT(run({build + "/Debug/app"}), Prints("110316"));
  EXPECT_THAT(run({build + "/Release/app"}, native_only), Prints("120026"));
  EXPECT_THAT(run({build + "/Debug/app"}, native_only), Not(Succeeds()));
  EXPECT_THAT(rebuild({}, "Debug"), IsEmpty());
}

TEST_F(AddOpenclKernel, TakesGeneratedSourcesAndDefaultTargets) {
  write_main();
  source("template.txt", kernel_giving("9"));
  ASSERT_THAT(configure(app_with("SOURCES ${CMAKE_BINARY_DIR}/made.cl NAME k NO_SOURCE") + R"(
    add_custom_command(OUTPUT made.cl DEPENDS template.txt
      COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_SOURCE_DIR}/template.txt made.cl))",
                        "Ninja", {"-DCLPC_TARGETS=native"}),
              Succeeds());
  rebuild();
  EXPECT_THAT(run({build + "/app"}, native_only), Prints("9"));
  EXPECT_THAT(run({build + "/app"}, {{"CLPC_IMAGE", "source"}}), Not(Succeeds()));
}

TEST_F(AddOpenclKernel, MistakesStopTheConfiguration) {
  write_main();
  const std::pair<const char*, const char*> mistakes[] = {
      {"k.cl", "unknown keyword 'k.cl'"},
      {"SOURCES k.cl TARGET native", "unknown keyword 'TARGET'"},
      {"SOURCES k.cl OPTIONS -Werror DEFINES A", "unknown keyword 'DEFINES'"},
      {"SOURCES k.cl INCLUDE_DIRECTORIES lib FLAGS -g", "unknown keyword 'FLAGS'"},
      {"SOURCES k.cl DEFINITIONS FAST STD CL2.0", "unknown keyword 'STD'"},
      {"SOURCES k.cl DEFINITIONS FAST TARGET native", "unknown keyword 'TARGET'"},
      {"TARGETS spirv", "SOURCES names no file"},
      {"SOURCES k.cl lib/k.cl", "two kernel files named 'k'"},
      {"SOURCES $<CONFIG>.cl", "the header's name cannot be known"},
      {"SOURCES k.cl NAME a/b", "NAME takes one plain word"},
      {"SOURCES k.cl DEFINITIONS $<1:A B", "the expression '$<1:A' is never closed"},
  };
  for (const auto& [keywords, message] : mistakes) {
    EXPECT_THAT(configure(app_with(keywords)), FailsWith(1, message));
  }
  EXPECT_THAT(configure("find_package(clpc REQUIRED)\nadd_library(api INTERFACE)\n"
                        "add_opencl_kernel(api SOURCES k.cl)"),
              FailsWith(1, "'api' compiles nothing itself"));
  EXPECT_THAT(configure(app_with("SOURCES k.cl DEFINITIONS FAST PROFILE -DX OPTIONS -D ALSO")),
              Succeeds());
  EXPECT_THAT(configure(app_with("SOURCES k.cl"), "Ninja", {"-DCLPC_EXECUTABLE=/bin/true"}),
              FailsWith(1, "CLPC_EXECUTABLE is '/bin/true'"));
}

}  // namespace
}  // namespace clpc::test

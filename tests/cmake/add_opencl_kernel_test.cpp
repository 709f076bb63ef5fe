#include "cmake/project.hpp"

namespace clpc::test {
namespace {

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

TEST_F(AddOpenclKernel, CanKeepTheSameSourcesInAllConfigurationsAsXcodeNeeds) {
  write_main();
  source("k.cl", kernel_giving("VALUE"));
  source("probe.cl", fill_kernel);
  ASSERT_THAT(
      configure(app_with("SOURCES k.cl $<$<CONFIG:Debug>:probe.cl> PROFILES nvidia "
                         "DEFINITIONS VALUE=$<IF:$<CONFIG:Debug>,1,2>") +
                    // This is an error if it would write two different texts.
                    "file(GENERATE OUTPUT sources CONTENT \"$<TARGET_PROPERTY:app,SOURCES>\")",
                "Ninja Multi-Config", {"-DCLPC_SAME_SOURCES_IN_ALL_CONFIGURATIONS=ON"}),
      Succeeds());
  EXPECT_THAT(rebuild({}, "Debug"), testing::IsSupersetOf({"probe", "k checked"}));
  EXPECT_THAT(rebuild({}, "Release"), Not(testing::Contains("probe")));
  EXPECT_THAT(run({build + "/Debug/app"}), Prints("1"));
  EXPECT_THAT(run({build + "/Release/app"}), Prints("2"));
  source("k.cl", kernel_giving("VALUE + 10"));
  rebuild({}, "Release");
  EXPECT_THAT(run({build + "/Release/app"}), Prints("12"));
}

TEST_F(AddOpenclKernel, ASanitizedTestFailsAtAFinding) {
  write_main();
  source("k.cl", kernel_giving("out[1] = 1"));
  ASSERT_THAT(
      configure(app_with("SOURCES k.cl") +
                "enable_testing()\n"
                "add_opencl_sanitized_test(NAME app COMMAND app OPTIONS --only wrong-argument)"),
      Succeeds());
  rebuild();
  const Words command{"ctest", "--test-dir", build, "--output-on-failure"};
  const test::Run result = run(command);
  EXPECT_THAT(result, Not(Succeeds()));
  EXPECT_THAT(result.out, AllOf(HasSubstr(project + "/k.cl:1:"), HasSubstr("[out-of-bounds]")));
  source("k.cl", kernel_giving("1"));
  rebuild();
  EXPECT_THAT(run(command), Succeeds());
}

TEST_F(AddOpenclKernel, WarnsOfFilesThatGiveOneName) {
  write_main();
  for (const char* name : {"x-y.cl", "x_y.cl", "xéy.cl", "z.cl"}) {
    source(name, fill_kernel);
  }
  EXPECT_THAT(configure(app_with("SOURCES x-y.cl x_y.cl")),
              SucceedsSaying("'x-y' and 'x_y' of app"));
  EXPECT_THAT(configure(app_with("SOURCES xéy.cl x_y.cl")),
              SucceedsSaying("'xéy' and 'x_y' of app"));
  EXPECT_THAT(configure(app_with("SOURCES x-y.cl z.cl")), SucceedsSilently());
}

TEST_F(AddOpenclKernel, ConcatenatesSourcesForAFileOfDevices) {
  write_main();
  source("shared.cl", "#define VALUE 12");
  source("k.cl", kernel_giving("VALUE"));
  source("lab.json", R"({"base": "rusticl"})");
  EXPECT_THAT(configure(app_with("SOURCES shared.cl k.cl CONCATENATE")), FailsWith(1, "a NAME"));
  ASSERT_THAT(
      configure(app_with("SOURCES shared.cl k.cl CONCATENATE NAME k TARGETS device:lab.json")),
      Succeeds());
  rebuild();
  EXPECT_THAT(run({build + "/app"}), Prints("12"));
  source("lab.json", R"({"base": "mali"})");
  EXPECT_THAT(rebuild(), testing::Contains("k"));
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

TEST_F(AddOpenclKernel, LinksSourcesAndBuildsVariantsForEachVendor) {
  source("first.cl",
         "int twice(int);\nstatic int own(void) { return 1; }\n"
         "#ifndef BONUS\n#define BONUS 0\n#endif\n" +
             kernel_giving("twice(A * 10 + B) + own() + BONUS"));
  source("lib/second.cl",
         "static int own(void) { return 2; }\nint twice(int x) { return x * own(); }");
  source("main.cpp", R"(#include <cstdio>
#include "both.hpp"
int main() {
  clpc::Queue queue;
  clpc::Buffer<int> out{queue, 1};
  for (int a : {1, 2}) {
    for (int b : {3, 4}) {
      kernels::both::Program{queue, clpc::Options{}.define("A", a).define("B", b)}.k(queue, 1, out);
      std::printf("%d ", out.read(queue)[0]);
    }
  }
})");
  ASSERT_THAT(configure(app_with("SOURCES first.cl lib/second.cl NAME both TARGETS native "
                                 "VARIANTS A=1,2 $<1:B=3,4> PROFILES desktop "
                                 "VENDOR_DEFINITIONS pocl:BONUS=100 nvidia:BONUS=200")),
              Succeeds());
  EXPECT_THAT(rebuild(), ElementsAre("both", "both checked", "both.hpp.cpp.o", "main.cpp.o"));
  EXPECT_THAT(run({build + "/app"}, native_only), Prints("127 129 147 149 "));

  source("lib/second.cl", "int twice(int x) { return x * 3; }");
  EXPECT_THAT(rebuild(), ElementsAre("both", "both checked", "both.hpp.cpp.o"));
  EXPECT_THAT(run({build + "/app"}, native_only), Prints("140 143 170 173 "));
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
      {R"(SOURCES "a\;b.cl")", "SOURCES has a name with a semicolon"},
      {R"(SOURCES k.cl PROFILES "a[.json")", "PROFILES has a name with a semicolon"},
      {R"(SOURCES k.cl DEFINITIONS "A=[;B=1")", "the brackets in 'A=[;B=1' do not pair up"},
      {R"(SOURCES k.cl DEFINITIONS "A=1\n2")", "cannot hold the line break"},
      {R"x(SOURCES k.cl DEFINITIONS "A=$(B)")x", "the build tool would take '$(B)'"},
      {R"(SOURCES k.cl INCLUDE_DIRECTORIES "a\;b")", "INCLUDE_DIRECTORIES has a name with a"},
      {R"(SOURCES k.cl OPTIONS -D >)", "the shell would take '>'"},
      {R"(SOURCES k.cl DEFINITIONS "$<1:A=a\;b>")", "cannot take a semicolon"},
      {R"(SOURCES k.cl DEFINITIONS $<1:A=[ B=1>)", "cannot take a semicolon"},
      {R"x(SOURCES k.cl DEFINITIONS $<TARGET_PROPERTY:app,OWN>)
          set_target_properties(app PROPERTIES OWN "A=a\;b")x",
       "cannot take a semicolon"},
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

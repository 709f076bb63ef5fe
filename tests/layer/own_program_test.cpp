// A replayed program is the application's own, or else it is left to the driver.
#include "base/this_process.hpp"
#include "bundle/contents.hpp"
#include "layer/recording.hpp"
#include "recording/answers.hpp"

namespace clpc::test {
namespace {

using testing::EndsWith;
using testing::StartsWith;

class OwnProgram : public QuickRecordingTest {
 protected:
  void write_kernel(const std::string& statements) const {
    write("k.cl",
          "#define QUOTE(x) #x\n#define TEXT(x) QUOTE(x)\n#define JOIN(a, b) a##b\n"
          "kernel void k(global int* out) {\nint v = 0;\n" +
              statements + "\n*out = v; }\n");
  }

  std::string replayed(const std::string& statements, const std::string& options = "-Ilib") const {
    write_kernel(statements);
    return same_transcript({"run", "k.cl", options, "1"});
  }

  /// The reason, if neither command takes it and the application still runs.
  std::string refusal(const std::string& statements, const std::string& options = "") const {
    write_kernel(statements);
    const Words arguments{"run", "k.cl", options, "1"};
    EXPECT_THAT(record(arguments).err, HasSubstr("recorded 0 programs"));
    return missed(arguments);
  }
};

TEST_F(OwnProgram, ThePreprocessorIsTheDrivers) {
  write("lib/once.h", "_Pragma(\"once\")\nv += 1;");
  write("lib/guarded.h", "#ifndef GUARD\n#define GUARD\nv += 10;\n#endif");
  write("lib/predefined.h", "#ifndef M_PI_F\n#define M_PI_F 3\n#include \"guarded.h\"\n#endif");
  EXPECT_EQ(replayed("#include \"once.h\"\n#include \"once.h\""), "1\n");
  EXPECT_EQ(replayed("#pragma push_macro(\"GUARD\")\n#include \"guarded.h\"\n"
                     "#pragma pop_macro(\"GUARD\")\n#include \"guarded.h\""),
            "20\n");
  EXPECT_EQ(replayed("#include \"predefined.h\"\n#include \"guarded.h\""), "10\n");
  EXPECT_EQ(replayed("#define BASE 500\n#line BASE\n#include \"once.h\"\nv += __LINE__;"), "502\n");
  EXPECT_EQ(replayed("#warning see lib/*.h\n#include \"once.h\"\n/* */"), "1\n");
  EXPECT_EQ(
      replayed("#ifndef __has_include\n#define __has_include(x) 0\n#endif\n"
               "#define NAME <once.h>\n#if __has_include(NAME) && !__has_include(\"later.h\")\n"
               "v = 7;\n#endif"),
      "7\n");
  write("lib/later.h", "");
  EXPECT_THAT(missed({"run", "k.cl", "-Ilib", "1"}), StartsWith("0\nno program with"));
  EXPECT_EQ(report()["misses"][0]["difference"],
            "this build can include 'lib/later.h', which was not there");
}

TEST_F(OwnProgram, LinksAndPathsThatClimbAreLaidOutAgain) {
  write("a/deep/first.h", "#pragma once\nv += 1;\n#include \"../../shared.h\"");
  write("shared.h", "v += 10;");
  write("b/copy.h", read("a/deep/first.h").substr(0, 21));
  std::filesystem::create_symlink(path("a/deep/first.h"), path("b/link.h"));
  EXPECT_EQ(replayed("#include <first.h>\n#include <link.h>\n#include <copy.h>",
                     "-Ia/deep -I b -Ia/deep/"),
            "12\n");
  EXPECT_EQ(replayed("#include TEXT(FILE)", "-DFILE=" + path("a/deep/first.h")), "11\n");
}

TEST_F(OwnProgram, AnAbsolutePathInTheTextMustHoldWhenItIsPrecompiled) {
  write("far/value.h", "v = 3;");
  write_kernel("#include \"" + path("far/value.h") + "\"");
  const Words arguments{"run", "k.cl", "", "1"};
  ASSERT_THAT(record(arguments), Succeeds());
  write("far/value.h", "v = 4;");
  EXPECT_THAT(precompile(), FailsWith(1, "value.h', which is not as it was"));
  write("far/value.h", "v = 3;");
  ASSERT_THAT(precompile(), Succeeds());
  EXPECT_EQ(served(arguments), "3\n");
}

TEST_F(OwnProgram, WhatCannotBeKnownIsLeftToTheDriver) {
  write("value.h", "");
  EXPECT_EQ(refusal("v = sizeof __TIME__;"), "9\nit uses __TIME__, which depends on the clock");
  EXPECT_THAT(refusal("v = sizeof JOIN(__DA, TE__);"), StartsWith("12\nit uses __DATE__"));
  EXPECT_THAT(refusal("v = sizeof W;", "-DW=__FILE__"), HasSubstr("it uses __FILE__"));
  EXPECT_THAT(refusal("", "-include value.h"), StartsWith("0\nthe option '-include' may name"));
  EXPECT_THAT(refusal("", "-I \"\" -DV=1"), HasSubstr("drivers differ in how they read"));
  EXPECT_THAT(refusal("#if JOIN(__has_, include)(\"value.h\")\nv = 1;\n#endif"),
              StartsWith("1\nit could paste"));
  EXPECT_THAT(refusal("#if __has_include(TEXT(__OPENCL_VERSION__.h))\n#endif"),
              HasSubstr("the compiler's macro"));
  // Neither a comment nor a macro that is never used counts.
  EXPECT_EQ(replayed("#define WHERE __FILE__\nv = 2; // __TIME__"), "2\n");
  EXPECT_THAT(missed({"run", "k.cl", "-Ilib", "1"}, {{"OCLGRIND_BUILD_OPTIONS", "-Iother"}}),
              HasSubstr("files of its own"));
  use("pocl");  // Oclgrind crashes on this option.
  EXPECT_THAT(refusal("", "-s value.h"), HasSubstr("the option '-s' may name"));
}

TEST_F(OwnProgram, ABuildThatIsMeantToFailIsNoMiss) {
  const Words probe{"probe", "k.cl", "-DVALUE=tensor_cores()"};
  prepare(probe);
  const test::Run result =
      under({"replay", "kept", "--strict", "--report", "report"}, application(probe));
  EXPECT_THAT(result, Succeeds());
  EXPECT_EQ(result.out, "-11 0\n");
  EXPECT_EQ(report()["images"], nlohmann::json({{"failure", 1}}));
  EXPECT_THAT(clpc({"check", "kept"}), Succeeds());
  // Where it builds after all, the recording lacks it.
  EXPECT_THAT(missed(probe, {{"OCLGRIND_BUILD_OPTIONS", "-Dtensor_cores()=3"}}),
              StartsWith("0 3\n"));
  EXPECT_EQ(report()["missed"], 1);
}

TEST_F(OwnProgram, AGpusImageHasItsOwnKernels) {
  write(
      "k.cl",
      std::string{
          "#ifdef __NVPTX__\nkernel void gpu(void) {}\n#else\nkernel void cpu(void) {}\n#endif\n"} +
          value_kernel);
  ASSERT_THAT(record(seven), Succeeds());
  ASSERT_THAT(clpc({"precompile", "kept", "-t", "nvidia:sm_86"}, without_cuda), Succeeds());
  const auto image = bundle::open_contents(path(kept(".clpb")[0])).variants[0].images[0];
  EXPECT_THAT(recording::read_answers(image.answers).answers.kernel_names(),
              testing::UnorderedElementsAre("gpu", "k"));
}

class OwnProgramOnIntel : public OwnProgram {
 protected:
  void SetUp() override {
    REQUIRE_DRIVER("intel");
    use("intel");
  }
};

TEST_F(OwnProgramOnIntel, AFunctionThatIsAskedForByNameSetsAConstant) {
  write("k.spvasm", R"(OpCapability Addresses
    OpCapability Kernel
    OpMemoryModel Physical64 OpenCL
    OpEntryPoint Kernel %k "k"
    OpDecorate %value SpecId 1
    %int = OpTypeInt 32 0
    %value = OpSpecConstant %int 1
    %void = OpTypeVoid
    %pointer = OpTypePointer CrossWorkgroup %int
    %type = OpTypeFunction %void %pointer
    %k = OpFunction %void None %type
    %out = OpFunctionParameter %pointer
    %start = OpLabel
    OpStore %out %value
    OpReturn
    OpFunctionEnd)");
  ASSERT_THAT(run({"spirv-as", "--target-env", "spv1.2", "k.spvasm", "-o", "k.spv"}), Succeeds());
  EXPECT_EQ(same_transcript({"specialise", "k.spv", "42"}), "42\n");
  EXPECT_THAT(missed({"specialise", "k.spv", "43"}), StartsWith("43\n"));
}

TEST_F(OwnProgramOnIntel, ProgramScopeVariablesLastAsLongAsTheDriverHasThem) {
  EXPECT_EQ(same_transcript({"variable", "", "", "-DOTHER", ""}), "5 6 5 5 6\n");
  const Words missed_first{"variable", "-DNEW", "-DNEW", "", "-DNEW"};
  EXPECT_THAT(missed(missed_first), StartsWith(run(application(missed_first), variables).out));
}

TEST_F(OwnProgramOnIntel, ALinkedProgramAndASubDeviceCanBeBuilt) {
  write("k.cl", "#include \"value.h\"\n" + std::string{value_kernel});
  const Words relink{"headers", "k.cl", "", "#define VALUE 3"};
  prepare(relink);
  EXPECT_EQ(missed(relink), "0 3\nno miss");
  EXPECT_THAT(same_transcript({"sub-devices"}), EndsWith("value 8\n"));
}

TEST_F(OwnProgram, AFunctionThatClpcDoesNotKnowEndsTheServing) {
  prepare({"function", "clNone"});
  EXPECT_EQ(missed({"function", "clNone"}), "0 1 2\nno miss");
  EXPECT_EQ(
      missed({"function", "clOfTheFuture"}, with_fault("future function", driver)),
      "1 1 2\nthe application has asked for the function clOfTheFuture, which clpc does not know");
}

TEST_F(OwnProgram, PoclsSubDevicesAndCommandBuffersAreRecorded) {
  REQUIRE_DRIVER("pocl7");
  use("pocl7");
  EXPECT_THAT(same_transcript({"sub-devices"}), EndsWith("value 8\n"));
  EXPECT_EQ(report()["served"], 2);
  EXPECT_EQ(same_transcript({"commands"}), "4\n");
  EXPECT_THAT(clpc({"inspect", "kept"}).out, HasSubstr("k 6 in groups of 3"));
}

class RandomCalls : public RecordingTest, public testing::WithParamInterface<const char*> {};

TEST_P(RandomCalls, GiveTheSamePlainRecordedAndReplayed) {
  REQUIRE_DRIVER(GetParam());
  use(GetParam());
  const std::string compiler = base::environment("CLPC_TEST_COMPILER");
  const test::Run result = run({checked_in("tests/layer/compare-random-calls"),
                                compiler.empty() ? built("bin/clpc") : compiler,
                                program("random_calls"), "1", driver == "oclgrind" ? "200" : "10"},
                               variables);
  EXPECT_THAT(result, Succeeds());
  EXPECT_THAT(result.out, testing::ContainsRegex("[1-9][0-9]* values.*served: [1-9]"));
}

INSTANTIATE_TEST_SUITE_P(Quickly, RandomCalls, testing::Values("oclgrind"));
INSTANTIATE_TEST_SUITE_P(Slowly, RandomCalls, testing::Values("pocl", "pocl7", "intel"));

}  // namespace
}  // namespace clpc::test

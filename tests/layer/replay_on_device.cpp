// The application must not be able to tell.
#include "layer/recording.hpp"

#include "clpc/clpc.h"
#include "support/on_device.hpp"

namespace clpc::test {
namespace {

using testing::EndsWith;

class Replay : public RecordingTest {};

TEST_F(Replay, EveryQueryCallbackAndRebuildGivesTheSame) {
  // From their caches, drivers give another log.
  variables["POCL_KERNEL_CACHE"] = "0";
  variables["CUDA_CACHE_DISABLE"] = "1";
  EXPECT_THAT(same_transcript({"ask"}),
              testing::AllOf(HasSubstr("picture"), EndsWith("values 2 2\n")));
  EXPECT_EQ(report()["served"], 2);
  // Only the program that it made of the binary has this launch.
  EXPECT_THAT(clpc({"inspect", "kept"}).out, HasSubstr("k 3\n"));
}

TEST_F(Replay, HitsAndMissesFollowOneAnotherOnOneProgram) {
  prepare({"rebuild", "-DVALUE=1"});
  EXPECT_EQ(missed({"rebuild", "-DVALUE=1", "-DVALUE=2", "-DVALUE=1", "-DVALUE=oops", "-DVALUE=1"}),
            "1 2 1 -1 1 its text is recorded only with other options");
  EXPECT_EQ(report()["served"], 3);
}

TEST_F(Replay, CompilingAndLinkingGiveTheSame) {
  EXPECT_THAT(same_transcript({"link", ""}), EndsWith("value 23\n"));
  // The units were only said to be compiled, and a header is gone by now.
  EXPECT_THAT(missed({"link", "swapped"}), HasSubstr("value 23\nno program with this"));
  EXPECT_THAT(missed({"link", "library"}), EndsWith("value 23\nno miss"));
}

TEST_F(Replay, TheDriverFindsFilesInItsOwnWay) {
  write("k.cl", R"(#if __has_include(<opencl-c-base.h>)
    #define OWN 1000
    #else
    #define OWN 2000
    #endif
    #include "value.h"
    kernel void k(global int* out) { *out = OWN + VALUE; })");
  write("value.h", "#define VALUE 1");
  write("lib/value.h", "#define VALUE 2");
  write("once", "");  // PoCL 3.1 crashes if it is to build a linked program.
  EXPECT_THAT(same_transcript({"run", "k.cl", "-I \"" + path("lib") + "\"", "1"}),
              testing::MatchesRegex("[12]00[12]\n"));
  EXPECT_THAT(same_transcript({"headers", "k.cl", "-Ilib", "#define VALUE 3", "#define VALUE 4"}),
              testing::MatchesRegex("0 [12]00[1-4]\n"));
}

TEST_F(Replay, SpirvIsRecordedWhereTheDriverTakesIt) {
  write("k.cl", value_kernel);
  ASSERT_THAT(clpc({"k.cl", "-DVALUE=5", "-o", "k.spv"}), Succeeds());
  if (Driver::current().takes_spirv) {
    EXPECT_EQ(same_transcript({"run", "k.spv", "", "1"}), "5\n");
    EXPECT_THAT(clpc({"check", "kept"}), Succeeds());
  } else {
    EXPECT_THAT(record({"run", "k.cl", "-DVALUE=5", "1"}), SucceedsSaying("recorded 1 program"));
    EXPECT_THAT(kept(".spv"), testing::IsEmpty());
  }
}

TEST_F(Replay, TheRuntimeNeedsNoLayer) {
  write("lib/value.h", "#define VALUE 6");
  const std::string source = std::string{"#include <value.h>\n"} + value_kernel;
  write("k.cl", source);
  prepare({"run", "k.cl", "-I" + path("lib"), "1"});
  const Queue queue;
  const auto outcome = [&](cl_program program) {
    const Buffer<int> out{queue, 1};
    cl_mem memory = out.native();
    cl_kernel kernel = clCreateKernel(program, "k", nullptr);
    const std::size_t one = 1;
    clSetKernelArg(kernel, 0, sizeof(cl_mem), static_cast<const void*>(&memory));
    clEnqueueNDRangeKernel(queue.native(), kernel, 1, nullptr, &one, nullptr, 0, nullptr, nullptr);
    const int value = out.read(queue)[0];
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    return std::to_string(value) + " " + testing::internal::GetCapturedStderr();
  };
  const auto build = [&](const std::string& text) {
    testing::internal::CaptureStderr();
    return outcome(clpc_build(path("kept").c_str(), queue.context(), queue.device().native(),
                              text.c_str(), ("-I" + path("lib")).c_str(), nullptr));
  };
  setenv("CLPC_LOG", "1", 1);
  setenv("CLPC_CACHE_DIR", path("cache").c_str(), 1);
  EXPECT_THAT(build(source), testing::MatchesRegex("6 .*: loaded native:.*"));
  write("lib/value.h", "#define VALUE 7");
  EXPECT_THAT(build(source), testing::MatchesRegex("7 .*not from the recording.*"));
  const bool is_cached = driver == "intel" || driver == "oclgrind";
  EXPECT_THAT(build(source), testing::MatchesRegex(is_cached ? "7 .*loaded cache.*" : "7 .*"));
  unsetenv("CLPC_LOG");
  setenv("CLPC_CACHE_DIR", "", 1);
  EXPECT_THAT(
      error_of([&] { Recording{path("kept")}.build(queue.context(), queue.device(), "oops"); }),
      HasSubstr("oops"));
}

}  // namespace
}  // namespace clpc::test

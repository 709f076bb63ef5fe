// `clpc sanitize`: the host's mistakes, its reports, and what it does where it cannot instrument.
#include "base/text.hpp"
#include "sanitizing.hpp"

namespace clpc::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::IsEmpty;

class Sanitize : public SanitizingTest {
 protected:
  void SetUp() override {
    REQUIRE_DRIVER("intel");
    use("intel");
  }

  /// Gives "NAME at LINE, PARAMETER" for the mistake. Without it there must be no finding.
  std::string mistake(const std::string& scenario) {
    SCOPED_TRACE(scenario);
    EXPECT_THAT(findings_of(host({scenario, "right"})), IsEmpty());
    EXPECT_EQ(printed, run(host({scenario, "right"}), variables).out);
    const json found = findings_of(host({scenario, "wrong"}));
    return found.empty() ? "nothing"
                         : places_of(found)[0] + ", " + found[0]["parameter"].get<std::string>();
  }

  Words in_kernel(const std::string& body, const std::string& before = "") const {
    write("k.cl", before +
                      "kernel void k(global int* out, global int* in, local int* tile, int n) {\n" +
                      body + "\n}");
    return host({"all", "k.cl", ""});
  }
};

TEST_F(Sanitize, FindsWrongArguments) {
  EXPECT_EQ(mistake("size"), "wrong-argument at 2, amount");
  EXPECT_EQ(mistake("scalar-for-buffer"), "wrong-argument at 2, in");
  EXPECT_EQ(mistake("buffer-for-scalar"), "wrong-argument at 2, amount");
  EXPECT_EQ(mistake("buffer-for-local"), "wrong-argument at 2, room");
  EXPECT_EQ(mistake("never-set"), "wrong-argument at 2, out");
  EXPECT_EQ(mistake("released"), "use-after-release at 2, in");
  EXPECT_EQ(mistake("released-first"), "use-after-release at 2, in");
  EXPECT_THAT(printed, testing::StartsWith("100 100 100 "));
}

TEST_F(Sanitize, KnowsEachBuffersSizeAndWhatHasBeenWritten) {
  EXPECT_EQ(mistake("small-local"), "out-of-bounds at 3, room");
  EXPECT_EQ(mistake("null-buffer"), "out-of-bounds at 3, in");
  EXPECT_EQ(mistake("sub-buffer"), "out-of-bounds at 3, in");
  EXPECT_EQ(mistake("written-in-parts"), "uninitialized at 3, in");
  EXPECT_EQ(report["findings"][0]["count"], 2);
  EXPECT_EQ(mistake("written-earlier"), "uninitialized at 3, in");
  EXPECT_EQ(mistake("linked"), "out-of-bounds at 3, out");
  EXPECT_EQ(report["findings"][0]["file"], "lib/put.h");
}

TEST_F(Sanitize, AFindingSaysWhereWhoAndWhat) {
  const Words command = host({"small-buffer", "wrong"});
  EXPECT_THAT(
      sanitize({}, command),
      FailsWith(
          1,
          "<source>:4:25: error: a write of 4 bytes at offset 1020 is outside 'out', which has "
          "1020 bytes [out-of-bounds]\n"
          "    4 |   out[get_global_id(0)] = room[get_local_id(0)] + amount;\n"
          "      |                         ^\n"
          "      = kernel 'add', work-item (255, 0, 0)\n"));
  const json finding = findings_of(command).at(0);
  EXPECT_EQ(json({finding["kernel"], finding["work_item"], finding["offset"], finding["size"],
                  finding["count"]})
                .dump(),
            R"(["add",[255,0,0],1020,4,1])");
  EXPECT_THAT(report["not_checked"].dump(), HasSubstr("beyond 16 work-groups"));
  findings_of(command, {"--groups", "32"});
  EXPECT_THAT(report["not_checked"], IsEmpty());

  EXPECT_THAT(sanitize({"--format", "github"}, command).out,
              HasSubstr(",line=4,col=25,title=out-of-bounds::"));
  sanitize({"--format", "sarif", "-o", "found.sarif"}, command);
  const json result = json::parse(read("found.sarif"))["runs"][0]["results"][0];
  EXPECT_EQ(result["ruleId"], "out-of-bounds");
  EXPECT_EQ(result["properties"]["parameter"], "out");
}

TEST_F(Sanitize, FlagsAndCommentsChooseTheChecks) {
  write("a b/é.h",
        "\xEF\xBB\xBFint share(int n) {\r\n  return 1 / n;\r\n}\r\n// clpc: ignore "
        "misaligned\r\nint odd(global char* at) { return *(global int*)(at + 1); }");
  const Words command = in_kernel(
      "out[get_global_id(0)] = share(n - 64) + odd((global char*)in) +\n"
      "  tile[0] +\n  in[64];  // clpc: ignore",
      "#include \"a b/é.h\"\n");
  const json found = findings_of(command);
  EXPECT_THAT(places_of(found),
              testing::UnorderedElementsAre("division-by-zero at 2", "uninitialized at 4"));
  EXPECT_EQ(found[0]["file"], "a b/é.h");
  EXPECT_EQ(found[0]["source"], "  return 1 / n;");
  EXPECT_EQ(found[0]["count"], 64);
  EXPECT_THAT(places_of(findings_of(command, {"--skip", "uninitialized,data-race"})),
              ElementsAre("division-by-zero at 2"));
  EXPECT_THAT(sanitize({"--only", "races"}, command), FailsWith(2, "races"));
  EXPECT_THAT(sanitize({}, {"sh", "-c", "exit 7"}), FailsWith(7, "the layer never started"));
}

TEST_F(Sanitize, OneLaunchLeavesNoTraceForTheNext) {
  const auto kernel = [](const std::string& name, const std::string& body) {
    return "kernel void " + name + "(global int* out, global int* in, local int* tile, int n) {" +
           body + "}\n";
  };
  const std::string reads_bytes =
      "for (int i = 0; i < 256; ++i) n += ((global volatile char*)out)[i];";
  write("k.cl", kernel("a", reads_bytes) +
                    kernel("b", "((global int4*)out)[get_local_id(0)] = 1;") +
                    kernel("c", reads_bytes));
  EXPECT_THAT(findings_of(host({"all-cleared", "k.cl", ""})), IsEmpty());
}

TEST_F(Sanitize, AWriteToAReadOnlyBufferIsStillMade) {
  EXPECT_THAT(places_of(findings_of(in_kernel(
                  "out[get_global_id(0)] = (in[get_global_id(0)] = 7, in[get_global_id(0)]);"))),
              ElementsAre("wrong-argument at 2"));
  EXPECT_THAT(printed, testing::StartsWith("7 7 7 "));
}

TEST_F(Sanitize, ASecondRunTakesTheCodeFromTheCacheUnlessAFileHasChanged) {
  variables.insert({{"CLPC_CACHE_DIR", path("cache")}, {"CLPC_LOG", "1"}});
  write("last.h", "#define LAST 63");
  const Words command = in_kernel("out[get_global_id(0)] = in[LAST];", "#include \"last.h\"\n");
  EXPECT_THAT(sanitize({}, command), SucceedsSaying("instrumented k\n"));
  EXPECT_THAT(sanitize({}, command), SucceedsSaying("instrumented k, from the cache\n"));
  write("last.h", "#define LAST 64");
  EXPECT_THAT(sanitize({}, command), FailsWith(1, "[out-of-bounds]"));
}

TEST_F(Sanitize, WhatCannotBeInstrumentedStillRunsAndIsNamed) {
  EXPECT_EQ(mistake("binary"), "out-of-bounds at 0, 0");
  EXPECT_THAT(report["not_checked"].dump(), HasSubstr("its program came from a binary"));
  EXPECT_EQ(mistake("user-event"), "nothing");
  EXPECT_THAT(report["not_checked"].dump(), HasSubstr("it may be waiting for a user event"));

  write("k.cl",
        "global int count = 5;\nkernel void k(global int* out, global int* in, local int* tile, "
        "int n) {"
        "  out[get_global_id(0)] = count; }");
  EXPECT_THAT(findings_of(host({"all", "k.cl", "-cl-std=CL2.0"})), IsEmpty());
  EXPECT_THAT(printed, testing::StartsWith("5 5 5 "));
  EXPECT_THAT(report["not_checked"].dump(), HasSubstr("a variable that lasts from one launch"));
}

TEST_F(Sanitize, ADriverThatTakesNoCodeGetsArgumentsAndGuardBands) {
  REQUIRE_DRIVER("pocl");
  use("pocl");
  variables["POCL_CACHE_DIR"] = path("cache");
  EXPECT_EQ(mistake("size"), "wrong-argument at 2, amount");
  EXPECT_EQ(mistake("released"), "use-after-release at 2, in");
  EXPECT_EQ(mistake("small-buffer"), "out-of-bounds at 2, out");
  EXPECT_EQ(report["findings"][0]["offset"], 1020);
  EXPECT_THAT(report["not_checked"].dump(), HasSubstr("takes neither SPIR-V nor NVIDIA's code"));
}

TEST_F(Sanitize, ABundlesFindingsNameItsFiles) {
  write("src/k.cl",
        "kernel void k(global int* out) {\n  out[4] = 1;\n  out[5] = 1;  // clpc: ignore\n}");
  ASSERT_THAT(
      clpc({"src/k.cl", "-ffile-prefix-map=src/=", "-t", "spirv,native", "-o", "k.hpp"}, variables),
      Succeeds());
  write("main.cpp",
        "#include \"k.hpp\"\nint main() { clpc::Queue queue; clpc::Buffer<int> out{queue, 4};"
        "kernels::k::Program{queue}.k(queue, 1, out); }");
  ASSERT_THAT(run({"c++", "-std=c++17", public_headers(), "main.cpp", built("runtime/libclpc.a"),
                   "-ldl", "-static-libstdc++"}),
              Succeeds());
  const json found = findings_of({"./a.out"});
  EXPECT_THAT(places_of(found), ElementsAre("out-of-bounds at 2", "out-of-bounds at 3"));
  EXPECT_EQ(found[0]["file"], "k.cl");
  EXPECT_EQ(found[0]["source"], "  out[4] = 1;");
  EXPECT_THAT(places_of(findings_of({"./a.out"}, {"--source-dir", "src"})),
              ElementsAre("out-of-bounds at 2"));
}

}  // namespace
}  // namespace clpc::test

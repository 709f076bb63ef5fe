// The runtime in a whole process: its threads, its end, and the tool that prepares it.
#include <sys/stat.h>

#include <thread>

#include "runtime/host/host.hpp"
#include "stand_ins/faults.hpp"

namespace clpc::test {
namespace {

class Process : public HostTest {};

TEST_F(Process, ProgramsLoadInParallel) {
  REQUIRE_DRIVER("intel");
  if (std::thread::hardware_concurrency() < 2) {
    GTEST_SKIP() << "SKIPPED: it needs two cores";
  }
  EXPECT_EQ(host({"background", "-DFACTOR=2", "-DFACTOR=3"},
                 with_fault("wait for a second build", "intel"))
                .out,
            "source 14\nsource 21\n");
}

TEST_F(Process, GlobalsLeaveADriverAloneOnceItHasCleanedUp) {
  const test::Run result = host({"globals"}, with_fault("crash after clean-up"));
  EXPECT_THAT(result, Succeeds());
  EXPECT_EQ(result.out, "source 7\n");
}

TEST_F(Process, PlugInsGlobalsAreReleasedWhenItIsUnloaded) {
  const test::Run result =
      host({"plug-in", built("tests/runtime/libhost_plug_in.so")}, with_fault("show releases"));
  EXPECT_THAT(result, Succeeds());
  EXPECT_THAT(result.err, testing::ContainsRegex("unloading.*a buffer.*a program.*unloaded"));
}

TEST_F(Process, OneProgramServesAContextWithTwoDevices) {
  const test::Run result =
      host({"devices"}, {{"POCL_DEVICES", "pthread basic"}, {"CLPC_LOG", "1"}});
  EXPECT_EQ(result.out, "10 11 ") << result;
  EXPECT_THAT(result.err, testing::ContainsRegex("loaded source.*loaded source"));
}

TEST_F(Process, LogNamesALaunchWithASizeThatPoclsBinaryLacks) {
  const std::string note = "put: PoCL may compile at this launch";
  compile({"-t", "native", "--local-size", "put=2"});
  EXPECT_THAT(host({"load", "put.clpb", ""}, {{"CLPC_LOG", "1"}}), SucceedsSaying(note));
  compile({"-t", "native", "--local-size", "put=1"});
  EXPECT_THAT(host({"load", "put.clpb", ""}, {{"CLPC_LOG", "1"}}).err,
              testing::EndsWith("loaded native:binary\n"));
}

class Sanitized : public HostTest {
 protected:
  /// The drivers are not instrumented, so their own synchronisation would look like races.
  test::Run under_tsan(const Words& arguments, Variables variables = {}) const {
    variables["TSAN_OPTIONS"] = "ignore_noninstrumented_modules=1 halt_on_error=1";
    variables.insert({"CLPC_TRACE", "trace.json"});
    return host(arguments, variables, "tests/sanitized/host_under_tsan");
  }
};

TEST_F(Sanitized, LaunchesHaveNoRace) {
  for (const char* trace : {"trace.json", ""}) {
    const test::Run result = under_tsan({"threads", "10000"}, {{"CLPC_TRACE", trace}});
    EXPECT_THAT(result, SucceedsSilently());
    EXPECT_EQ(result.out, "10000 10000 10000 10000 10000 10000 10000 10000 ");
  }
}

TEST_F(Sanitized, LoadsForSeveralDevicesAtOnceHaveNoRace) {
  const test::Run result = under_tsan(
      {"devices", "at once"}, {{"POCL_DEVICES", "pthread pthread pthread"}, {"CLPC_TRACE", ""}});
  EXPECT_THAT(result, SucceedsSilently());
  EXPECT_EQ(result.out, "10 11 12 ");
}

TEST_F(Sanitized, LoadsAndTheCacheHaveNoRace) {
  REQUIRE_DRIVER("intel");
  const Words command{"background", "-DFACTOR=2", "-DFACTOR=3", "-DFACTOR=4"};
  for (const std::string image : {"source", "cache"}) {
    const test::Run result = under_tsan(command, Driver::named("intel").alone());
    EXPECT_THAT(result, SucceedsSilently());
    EXPECT_EQ(result.out, image + " 14\n" + image + " 21\n" + image + " 28\n");
  }
}

TEST_F(Sanitized, TheLayerHasNoRace) {
  for (const char* mode : {"CLPC_RECORD", "CLPC_REPLAY"}) {
    const test::Run result =
        run({built("tests/sanitized/application_under_tsan"), "threads"},
            {{"TSAN_OPTIONS", "ignore_noninstrumented_modules=1 halt_on_error=1"},
             {"OPENCL_LAYERS", built("tests/sanitized/liblayer_under_tsan.so")},
             {"CLPC_STRICT", "1"},
             {mode, "kept"}});
    EXPECT_THAT(result, Succeeds());
    EXPECT_EQ(result.out, "5 10 5 10 ");
    ASSERT_THAT(clpc({"precompile", "kept"}), SucceedsSaying("2 programs"));
  }
}

TEST_F(Sanitized, FuzzerFindsNothingInTheBundleReader) {
  compile({"--local-size", "put=4", "-DFACTOR=2"});
  write("corpus/new", read("put.clpb"));
  write("large.cl", "#define UNUSED " + std::string(4000, 'x') + "\n" + fill_kernel);
  ASSERT_THAT(clpc({"large.cl", "-t", "source", "-o", "corpus/compressed", "--emit", "clpb"}),
              Succeeds());
  write("corpus/old", base::read_file(checked_in("tests/bundle/format_1/scale.clpb")));
  EXPECT_THAT(run({built("tests/sanitized/bundle_fuzzer"), "-seed=1", "-runs=3000", "corpus"}),
              SucceedsSaying("Done 3000 runs"));
}

TEST_F(Sanitized, FuzzerFindsNothingInTheRecordingsReaders) {
  ASSERT_THAT(clpc({"record", "corpus", "--", built("tests/layer/application"), "ask"}),
              Succeeds());
  EXPECT_THAT(run({built("tests/sanitized/recording_fuzzer"), "-seed=1", "-runs=3000", "corpus"}),
              SucceedsSaying("Done 3000 runs"));
}

class DeviceTool : public HostTest {
 protected:
  void SetUp() override { REQUIRE_DRIVER("oclgrind"); }

  test::Run tool(const Words& arguments) const {
    Variables variables = Driver::named("oclgrind").alone();
    variables["CLPC_CACHE_DIR"] = path("cache");
    return clpc_device(arguments, variables);
  }
};

TEST_F(DeviceTool, AddWarmsAWholeApplication) {
  compile();
  write("fill.cl", fill_kernel);
  write("bad.cl", std::string{"#ifdef BREAK\n#error no\n#endif\n"} + fill_kernel);
  ASSERT_THAT(clpc({"fill.cl", "bad.cl", "--out-dir", ".", "--emit", "clpb"}), Succeeds());
  ASSERT_THAT(tool({"add", "put.clpb", "fill.clpb", "--out-dir", "warm", "-j", "2"}),
              SucceedsSilently());
  EXPECT_THAT(tool({"load", "warm/fill.clpb"}).out, HasSubstr("loaded native:binary"));

  const std::string bad = read("bad.clpb");
  Variables variables = Driver::named("oclgrind").alone();
  variables["OCLGRIND_BUILD_OPTIONS"] = "-DBREAK";
  chmod(path("put.clpb").c_str(), 0664);
  EXPECT_THAT(clpc_device({"add", "bad.clpb", "put.clpb", "--in-place"}, variables),
              FailsWith(1, "'bad.clpb': cannot load the program 'bad'"));
  EXPECT_EQ(read("bad.clpb"), bad);
  EXPECT_EQ(host({"load", "put.clpb", ""}, variables).out, "native:binary 7\n");
  EXPECT_EQ(run({"stat", "-c%a", "put.clpb"}).out, "664\n");
  EXPECT_THAT(cache_files(), testing::IsEmpty());
}

TEST_F(DeviceTool, AddAndLoadCoverEveryVariant) {
  compile({"--variant", "FACTOR=2,3"});
  ASSERT_THAT(tool({"add", "put.clpb", "--in-place"}), SucceedsSilently());
  EXPECT_THAT(tool({"load", "put.clpb", "--all-variants"}).out,
              testing::MatchesRegex("variant FACTOR=2\nloaded native:binary[^\n]*\n"
                                    "variant FACTOR=3\nloaded native:binary[^\n]*\n"));
  EXPECT_THAT(tool({"load", "put.clpb", "-DFACTOR=3"}).out,
              testing::StartsWith("variant FACTOR=3\nloaded native:binary"));
  // Without a native image, each variant has an entry of its own in the cache.
  compile({"--variant", "FACTOR=2,3"});
  EXPECT_EQ(
      host({"load", "put.clpb", "-DFACTOR=2", "-DFACTOR=3", ""}, Driver::named("oclgrind").alone())
          .out,
      "source 14\nsource 21\ncache 14\n");
}

TEST_F(DeviceTool, AddRefusesOutputsThatCollide) {
  compile();
  write("other/put.clpb", read("put.clpb"));
  EXPECT_THAT(tool({"add", "put.clpb", "other/put.clpb", "-o", "x.clpb"}),
              FailsWith(2, "-o takes one bundle"));
  EXPECT_THAT(tool({"add", "put.clpb", "other/put.clpb", "--out-dir", "warm"}),
              FailsWith(2, "would both be written to 'warm/put.clpb'"));
  EXPECT_THAT(tool({"add", "put.clpb"}), FailsWith(2, "--in-place"));
  EXPECT_THAT(files(), testing::ElementsAre("other/put.clpb", "put.clpb"));
}

TEST_F(DeviceTool, LoadTakesDefinitionsAndReportsTheCache) {
  compile();
  EXPECT_THAT(tool({"load", "-D", "FACTOR=2", "put.clpb"}).out, HasSubstr("loaded source"));
  EXPECT_THAT(tool({"load", "put.clpb", "-DFACTOR=2", "--json"}).out,
              testing::AllOf(HasSubstr(R"("image": "cache")"), HasSubstr(R"("FACTOR": "2")")));
}

}  // namespace
}  // namespace clpc::test

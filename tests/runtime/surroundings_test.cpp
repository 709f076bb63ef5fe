// The runtime and the two programs, in processes that fork, have privileges or start oddly.
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <filesystem>

#include "runtime/host/host.hpp"
#include "stand_ins/faults.hpp"

namespace clpc::test {
namespace {

class Surroundings : public HostTest {};

TEST_F(Surroundings, ChildEndsThoughALoadWasUnderWay) {
  EXPECT_THAT(host({"fork-while-loading"}, with_fault("wait for a second build")).out,
              testing::EndsWith("wait() for it before fork()\nchild 0\nsource 21\nsource 14\n"));
}

TEST_F(Surroundings, ChildAndParentReadOneBundleAtOnce) {
  REQUIRE_DRIVER("oclgrind");
  const Variables oclgrind = Driver::named("oclgrind").alone();
  compile({"-t", "native"}, oclgrind);
  const test::Run result = host({"fork-and-read", "put.clpb"}, oclgrind);
  EXPECT_EQ(result.out, "child 0\nnative:binary 7\n") << result;
}

TEST_F(Surroundings, SharedMemoryOutlivesALaunchOnAnotherQueue) {
  EXPECT_EQ(host({"free-svm-in-use"}).out, "freed after the launch\n");
}

TEST_F(Surroundings, WaitingForAnotherQueueFlushesIt) {
  const test::Run result = host({"two-queues"}, with_fault("show flushes"));
  EXPECT_EQ(result.out, "3");
  EXPECT_THAT(result.err,
              HasSubstr("loaded source\non another queue\nflushed\nby hand\nflushed\n"));
}

TEST_F(Surroundings, PrivilegedProgramLoadsNoLibraryAndWritesNoFileThatItsCallerNames) {
  struct statvfs disk{};
  std::filesystem::copy_file(built("tests/runtime/host"), path("host"));
  std::vector<gid_t> groups(64, 65534);
  getgroups(64, groups.data());
  const gid_t other = groups[groups[0] == getgid() ? 1 : 0];
  if (chown(path("host").c_str(), -1, other) != 0 || chmod(path("host").c_str(), 02755) != 0 ||
      statvfs(path("").c_str(), &disk) != 0 || (disk.f_flag & ST_NOSUID) != 0) {
    GTEST_SKIP() << "SKIPPED: this user cannot make a set-group-ID program here";
  }
  const Variables variables{{"CLPC_TRACE", "trace.json"}, {"CLPC_OPENCL_LIBRARY", "absent.so"}};
  EXPECT_EQ(run({"./host", "globals"}, variables).out, "source 7\n");
  EXPECT_THAT(files(), testing::ElementsAre("host"));

  // That host links OpenCL, and a sample does not.
  EXPECT_THAT(run({built("kernels/square")}, variables), FailsWith(1, "absent.so"));
  std::filesystem::copy_file(built("kernels/square"), path("square"));
  ASSERT_EQ(chown(path("square").c_str(), -1, other) + chmod(path("square").c_str(), 02755), 0);
  EXPECT_THAT(run({"./square"}, variables).out, HasSubstr("1000 of 1000"));
}

TEST_F(Surroundings, ProgramsWorkWithSigchldIgnoredAndWithStreamsClosed) {
  write("k.cl", fill_kernel);
  const Variables programs{{"CLPC", built("bin/clpc")}, {"DEVICE", built("bin/clpc-device")}};
  for (const std::string start : {"env --ignore-signal=CHLD", ">&-", "<&- >&- 2>&-"}) {
    for (const char* command :
         {R"( "$CLPC" k.cl -o k.clpb)", R"( "$DEVICE" add k.clpb -o n.clpb)"}) {
      EXPECT_THAT(run({"sh", "-c", start + command}, programs), SucceedsSilently()) << start;
    }
    EXPECT_THAT(clpc_device({"load", "n.clpb"}).out, HasSubstr("native:binary")) << start;
    std::filesystem::remove(path("n.clpb"));
  }
  EXPECT_THAT(run({"sh", "-c", R"("$DEVICE" list >&-)"}, programs),
              FailsWith(2, "cannot write to standard output"));
}

TEST_F(Surroundings, LaunchFailsIfTheDriverDoesNotTellTheKernelsLimit) {
  EXPECT_THAT(host({"globals"}, with_fault("give no group size")),
              FailsWith(1, "'put': cannot ask for its work-group size: CL_OUT_OF_RESOURCES"));
}

TEST_F(Surroundings, BufferPastTheConstantLimitIsNamedInTheLogAndInARefusal) {
  const char* note =
      "the buffer for 'table' has 100000000 bytes, and the device's limit for constant";
  const test::Run result = host({"large-constant", "100000000"}, {{"CLPC_LOG", "1"}});
  EXPECT_THAT(result, SucceedsSaying(note));
  EXPECT_EQ(result.out, "5");
  EXPECT_THAT(host({"large-constant", "64"}, {{"CLPC_LOG", "1"}}).err, Not(HasSubstr("limit")));
  Variables refusing = with_fault("refuse launch");
  refusing.erase("CLPC_LOG");
  EXPECT_THAT(host({"large-constant", "100000000"}, refusing), FailsWith(1, note));
}

}  // namespace
}  // namespace clpc::test

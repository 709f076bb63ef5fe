// Kernels are created at their first use, but only from an image that is known to load.
#include "runtime/host/host.hpp"
#include "stand_ins/faults.hpp"

namespace clpc::test {
namespace {

using testing::ElementsAre;

class DeferredKernels : public HostTest {
 protected:
  void SetUp() override { REQUIRE_DRIVER("oclgrind"); }

  static Variables faulty(const std::string& fault) { return with_fault(fault, "oclgrind"); }

  test::Run load(const std::string& fault) const {
    return host({"load", "put.clpb", ""}, faulty(fault));
  }

  static Words created_in(const test::Run& result) {
    Words names;
    for (const std::string& line : base::split(result.err, "\n")) {
      if (base::starts_with(line, "kernel ")) {
        names.push_back(base::split(line).back());
      }
    }
    return names;
  }

  /// The kernels that a run creates, which must get the right result from that image.
  Words created_from(const std::string& image) const {
    const test::Run result = load("show kernels");
    EXPECT_EQ(result.out, image + " 7\n");
    return created_in(result);
  }
};

TEST_F(DeferredKernels, NativeImageCreatesOnlyWhatIsLaunched) {
  compile({"-t", "native"}, faulty("none"));
  EXPECT_THAT(created_from("native:binary"), ElementsAre("put"));
  EXPECT_THAT(created_in(clpc_device({"load", "put.clpb"}, faulty("show kernels"))),
              ElementsAre("put", "spare"));
}

TEST_F(DeferredKernels, CacheEntryDoesSoOnceItHasLoaded) {
  compile();
  EXPECT_THAT(created_from("source"), ElementsAre("put", "spare"));
  EXPECT_THAT(created_from("cache"), ElementsAre("put", "spare"));
  EXPECT_THAT(created_from("cache"), ElementsAre("put"));
}

TEST_F(DeferredKernels, ImageThatNeverLoadedStillFallsBack) {
  EXPECT_THAT(clpc({checked_in("tests/runtime/host/put.cl"), "-t", "native", "-o", "put.clpb"},
                   faulty("refuse binary's kernels")),
              SucceedsSaying("does not load its own binary of 'put'"));
  EXPECT_EQ(load("refuse binary's kernels").out, "source 7\n");
}

TEST_F(DeferredKernels, ProgramThatLacksThemStillFallsBack) {
  compile({"-t", "native"}, faulty("none"));
  const test::Run result = load("empty program");
  EXPECT_THAT(result, SucceedsSaying("could not create the kernel 'put'"));
  EXPECT_EQ(result.out, "source 7\n");
}

TEST_F(DeferredKernels, LaterRefusalNamesTheKernel) {
  compile({"-t", "native"}, faulty("none"));
  EXPECT_THAT(load("refuse binary's kernels"),
              FailsWith(1, "cannot create the kernel 'put': CL_OUT_OF_RESOURCES"));
}

}  // namespace
}  // namespace clpc::test

#include "consumers/release.hpp"

#include <unistd.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "support/drivers.hpp"

namespace clpc::test {
namespace {

using Release = ReleaseTest;
using testing::IsSupersetOf;

TEST_F(Release, CompilesInARootThatHasOnlyTheCLibrary) {
  write("tmp/k.cl", "kernel void k(global float* x) { *x = exp(*x); }");
  ASSERT_THAT(run({"sh", "-c",
                   "cp --parents -L $(ldd /usr/bin/sleep /usr/bin/awk | grep -oE '/[^ "
                   "]*/(lib[cm]\\.so|ld-)[^ ]*') ."}),
              Succeeds());
  const auto in_root = [&](Words words) {
    words.insert(words.begin(), {"unshare", "--root=.", "--wd=/tmp"});
    if (geteuid() != 0) {
      words.insert(words.begin() + 1, "--map-root-user");
    }
    return run(words, {{"TMPDIR", "/tmp"}, {"CUDA_PATH", ""}});
  };
  ASSERT_THAT(in_root({"/clpc/bin/clpc", "k.cl", "-t",
                       "spirv,nvidia:sm_90,amd:gfx1100,amd:gfx1201,amd:gfx942", "-o", "k.clpb"}),
              Succeeds());
  EXPECT_THAT(
      base::split(clpc({"inspect", "tmp/k.clpb"}).out, " \n"),
      IsSupersetOf({"spirv:1.4", "nvidia:sm_90:ptx", "amd:gfx1100", "amd:gfx1201", "amd:gfx942"}));
  for (const std::string program : {"clpc-device", "clpc-offline", "openclc"}) {
    EXPECT_THAT(in_root({"/clpc/bin/" + program, "--help"}).out, HasSubstr(program));
  }
  EXPECT_THAT(files(),
              IsSupersetOf({"clpc/share/licenses/llvm-22-dev", "clpc/share/licenses/libclc-22",
                            "clpc/share/licenses/rocm-device-libs"}));
}

TEST_F(Release, GivesTheSameSpirvAndPtxAsThisBuild) {
  for (const std::string sample : {"blur", "hello", "matmul", "reduce", "square"}) {
    Words words{checked_in("kernels/" + sample + "/" + sample + ".cl"), "-t", "spirv,nvidia:sm_90",
                "-o", "k.clpb"};
    ASSERT_THAT(clpc(words, without_cuda), Succeeds());
    const std::string expected = read("k.clpb");
    std::filesystem::remove(path("k.clpb"));
    words.insert(words.begin(), path("clpc/bin/clpc"));
    ASSERT_THAT(run(words, without_cuda), Succeeds());
    EXPECT_TRUE(read("k.clpb") == expected) << sample;
  }
}

}  // namespace
}  // namespace clpc::test

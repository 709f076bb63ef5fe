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

/// The text of the page's next block in that language.
std::string next_block(const std::string& page, std::size_t& at, const std::string& language) {
  const std::size_t start = page.find("```" + language + "\n", at);
  if (start == std::string::npos) {
    return {};
  }
  const std::size_t first = page.find('\n', start) + 1;
  at = page.find("\n```\n", first) + 1;
  return page.substr(first, at - first);
}

/// Its `sh` blocks are one script, and each `output` block is part of what that prints.
TEST_F(Release, TheTutorialWorksAsWritten) {
  const std::string page = base::read_file(checked_in("docs/tutorial.md"));
  const auto blocks = [&](const std::string& language) {
    Words all;
    for (std::size_t at = 0; !all.emplace_back(next_block(page, at, language)).empty();) {
    }
    all.pop_back();
    return all;
  };
  write("tutorial.sh", base::join(blocks("sh"), ""));
  const test::Run result = run({"bash", "-ec", "PATH=$PWD/clpc/bin:$PATH; . ./tutorial.sh 2>&1"});
  ASSERT_THAT(result, Succeeds());
  ASSERT_GT(blocks("output").size(), 3U);
  std::size_t at = 0;
  for (const std::string& expected : blocks("output")) {
    at = result.out.find(expected, at);
    ASSERT_NE(at++, std::string::npos) << expected << "is not in\n" << result.out;
  }
}

}  // namespace
}  // namespace clpc::test

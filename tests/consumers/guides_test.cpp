// The manual's guides, run as they are written with the release.
#include "base/files.hpp"
#include "base/text.hpp"
#include "consumers/release.hpp"
#include "stand_ins/faults.hpp"

namespace clpc::test {
namespace {

/// The text of each of the page's blocks in that language.
Words blocks_of(const std::string& page, const std::string& language) {
  const std::string opening = "```" + language + "\n";
  Words blocks;
  for (std::size_t at = page.find(opening); at != std::string::npos; at = page.find(opening, at)) {
    const std::size_t first = at + opening.size();
    at = page.find("\n```\n", first) + 1;
    blocks.push_back(page.substr(first, at - first));
  }
  return blocks;
}

class Guides : public ReleaseTest {
 protected:
  /// A page's `sh` blocks are one script, and each `output` block is part of what that prints.
  void follow(const std::string& name, const Variables& variables = {}) {
    const std::string page = base::read_file(checked_in("docs/" + name));
    ASSERT_THAT(blocks_of(page, "sh"), Not(testing::IsEmpty()));
    write("guide.sh", base::join(blocks_of(page, "sh"), ""));
    const test::Run result =
        run({"bash", "-ec", "PATH=$PWD/clpc/bin:$PATH; . ./guide.sh 2>&1"}, variables);
    ASSERT_THAT(result, Succeeds());
    std::size_t at = 0;
    for (const std::string& expected : blocks_of(page, "output")) {
      at = result.out.find(expected, at);
      ASSERT_NE(at++, std::string::npos) << expected << "is not in\n" << result.out;
    }
  }
};

TEST_F(Guides, Tutorial) {
  follow("tutorial.md");
}

TEST_F(Guides, AddingItToACMakeProject) {
  follow("guides/cmake-project.md", Driver::named("pocl").alone());
}

TEST_F(Guides, ShippingALibrary) {
  follow("guides/ship-a-library.md", Driver::named("pocl").alone());
}

TEST_F(Guides, SpeedingUpAnApplication) {
  REQUIRE_PROGRAM("clpeak", "clpeak");
  follow("guides/speed-up-an-application.md", Driver::named("pocl").alone());
}

TEST_F(Guides, FindingABug) {
  REQUIRE_DRIVER("intel");
  follow("guides/find-a-bug.md", Driver::named("intel").alone());
}

TEST_F(Guides, ThoseThatBuildNoProgram) {
  for (const std::string name : {"gate-ci", "slow-kernel", "unused-image"}) {
    follow("guides/" + name + ".md", Driver::named("pocl").alone());
  }
}

TEST_F(Guides, Shipping) {
  REQUIRE_PROGRAM("clpeak", "clpeak");
  REQUIRE_DRIVER("pocl");
  const Variables pocl = Driver::named("pocl").alone();
  ASSERT_NO_FATAL_FAILURE(follow("shipping.md", pocl));
  EXPECT_THAT(clpc({"inspect", "kernels"}).out,
              AllOf(HasSubstr("intel:tgllp"), HasSubstr("nvidia:sm_90")));

  write("root/var/lib/dpkg/status", "");
  const auto dpkg = [&](const char* action, const char* package, const Variables& variables) {
    return run({"sh", "-c", R"(PATH=$PATH:/usr/sbin:/sbin exec dpkg "$@")", "dpkg",
                "--root=" + path("root"), "--log=/dev/null", "--force-not-root",
                "--force-script-chrootless", action, package},
               variables);
  };
  const auto start = [&](Variables variables) {
    variables["CLPC_STRICT"] = "1";
    return run({path("root/usr/bin/clpeak-precompiled"), "--kernel-latency"}, variables).out;
  };
  ASSERT_THAT(dpkg("--install", "clpeak-kernels.deb", pocl), Succeeds());
  EXPECT_THAT(start(with_fault("refuse source", "pocl")), HasSubstr("launch latency"));

  const Variables upgraded = with_fault("new version", "pocl");
  EXPECT_THAT(start(upgraded), Not(HasSubstr("launch latency")));
  write("driver/etc/OpenCL/vendors/new.icd", "");
  write("driver/DEBIAN/control",
        "Package: driver\nVersion: 2\nArchitecture: all\nMaintainer: none\nDescription: none\n");
  ASSERT_THAT(run({"dpkg-deb", "--nocheck", "--build", "driver", "driver.deb"}), Succeeds());
  EXPECT_THAT(dpkg("--install", "driver.deb", upgraded).err, HasSubstr("dropped"));
  EXPECT_THAT(start(upgraded), HasSubstr("launch latency"));

  ASSERT_THAT(dpkg("--remove", "clpeak-kernels", pocl), Succeeds());
  EXPECT_FALSE(std::filesystem::exists(path("root/var/cache/clpeak-kernels")));
}

}  // namespace
}  // namespace clpc::test

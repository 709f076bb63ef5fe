#include "base/this_process.hpp"
#include "consumers/consumer.hpp"
#include "support/drivers.hpp"
#include "windows/wine.hpp"

namespace clpc::test {
namespace {

namespace fs = std::filesystem;

class CrossBuild : public ConsumerTest {
 protected:
  static Words settings(const std::string& toolchain) {
    return without_llvm({"--toolchain", checked_in(toolchain),
                         "-DCLPC_EXECUTABLE=" + built("bin/clpc"), "-DCLPC_WERROR=ON"});
  }
};

TEST_F(CrossBuild, RunsOnAarch64UnderQemu) {
  REQUIRE_PROGRAM("qemu-aarch64", "qemu-user");
  const std::string root = CLPC_AARCH64_ROOT;
  if (!fs::exists(root)) {
    GTEST_SKIP() << "SKIPPED: the driver for aarch64 is missing: run scripts/install-test-sysroot";
  }
  copy_project("subdirectory");
  fs::create_directory_symlink(checked_in(""), path(project + "/clpc"));
  ASSERT_THAT(configure_and_build(settings("tests/consumers/toolchains/aarch64.cmake")),
              Succeeds());

  // The native image is for this machine's driver, so the other one has to pass it over.
  const Variables oclgrind{{"CLPC_OPENCL_LIBRARY", "/usr/lib/oclgrind/liboclgrind-rt.so"},
                           {"CLPC_CACHE_DIR", path("caché")}};
  EXPECT_THAT(run({"qemu-aarch64", "-L", root, build + "/app"}, oclgrind),
              Prints("source: 30 36 42 48"));
  EXPECT_THAT(run({"qemu-aarch64", "-L", root, build + "/app"}, oclgrind),
              Prints("cache: 30 36 42 48"));
}

/// Nothing here can run it.
TEST_F(CrossBuild, LinksForMacos) {
  const std::string zig = CLPC_ZIG_PREFIX;
  if (!fs::exists(zig)) {
    GTEST_SKIP() << "SKIPPED: zig is missing: run scripts/test slow with micromamba on PATH";
  }
  copy_project("subdirectory");
  fs::create_directory_symlink(checked_in(""), path(project + "/clpc"));
  // Its cache has the C++ library, which takes a minute to build.
  const Variables tools{{"PATH", base::environment("PATH") + ":" + zig + "/bin"},
                        {"ZIG_GLOBAL_CACHE_DIR", zig + "/cache"},
                        {"ZIG_LOCAL_CACHE_DIR", path("cache")}};
  ASSERT_THAT(configure_and_build(settings("tests/consumers/toolchains/macos.cmake"), tools),
              Succeeds());
  EXPECT_THAT(run({"file", build + "/app"}).out, HasSubstr("Mach-O 64-bit arm64 executable"));
  EXPECT_THAT(clpc({"inspect", build + "/app"}).out, HasSubstr("kernel void scale("));
}

TEST_F(CrossBuild, RunsOnWindowsUnderWine) {
  REQUIRE_WINDOWS();
  REQUIRE_DRIVER("oclgrind");
  copy_project("installed");
  Words application = settings("cmake/toolchains/mingw.cmake");
  application.push_back("-DCMAKE_PREFIX_PATH=" + windows_release());
  ASSERT_THAT(configure_and_build(application), Succeeds());

  Variables wine = wine_variables();
  wine["CLPC_CACHE_DIR"] = "Z:" + path("caché");
  const auto run_with = [&](const std::string& image) {
    return run({"env", "CLPC_IMAGE=" + image, "wine", build + "/app.exe"}, wine);
  };
  EXPECT_THAT(run_with("native"), Prints(native_result));
  EXPECT_THAT(run_with("source"), Prints("source: 30 36 42 48"));

  // Another driver passes over the native image, and fills the cache.
  const Words on_oclgrind{"env", "OCL_ICD_VENDORS=" + built("tests/vendors/oclgrind/"),
                          "CLPC_TRACE=Z:" + path("tracé.json"), "wine", build + "/app.exe"};
  EXPECT_THAT(run(on_oclgrind, wine), Prints("source: 30 36 42 48"));
  EXPECT_THAT(run(on_oclgrind, wine), Prints("cache: 30 36 42 48"));
  EXPECT_TRUE(fs::exists(path("caché/machine")));
  EXPECT_THAT(run({"cat", "tracé.json"}).out, HasSubstr("scale"));
}

}  // namespace
}  // namespace clpc::test

#include "base/text.hpp"
#include "base/this_process.hpp"
#include "consumers/consumer.hpp"
#include "support/drivers.hpp"

namespace clpc::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::Contains;
using testing::IsSupersetOf;

class Consumer : public ConsumerTest {
 protected:
  Variables with_pkg_config(const std::string& prefix) const {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator{path(prefix)}) {
      if (entry.path().filename() == "clpc.pc") {
        return {{"PKG_CONFIG_PATH", entry.path().parent_path()}};
      }
    }
    return {};
  }

  /// After a first build: a second does nothing, and a changed header leaves main.cpp alone.
  void check_rebuilds(const Words& command, const std::string& program,
                      const Variables& variables = {}) const {
    EXPECT_THAT(run({program}, native_only), Prints(native_result));
    const fs::file_time_type linked = fs::last_write_time(path(program));
    ASSERT_THAT(run(command, variables), Succeeds());
    EXPECT_EQ(fs::last_write_time(path(program)), linked);

    write(project + "/factor.h", "#define FACTOR 5\n");
    const test::Run rebuild = run(command, variables);
    ASSERT_THAT(rebuild, Succeeds());
    EXPECT_THAT(rebuild.out, Not(HasSubstr("main.cpp")));
    EXPECT_THAT(run({program}, native_only), Prints("native:binary: 50 60 70 80"));
  }
};

TEST_F(Consumer, FindsAPackageThatWasMoved) {
  install("moved préfix");
  copy_project("installed");
  ASSERT_THAT(configure_and_build({"-DCMAKE_PREFIX_PATH=" + path("moved préfix")}), Succeeds());
  check_rebuilds({"cmake", "--build", build}, build + "/app");
}

TEST_F(Consumer, UsesTheDebianPackage) {
  REQUIRE_PROGRAM("dpkg-shlibdeps", "dpkg-dev");
  ASSERT_THAT(run({"cpack", "--config", built("CPackConfig.cmake"), "-B", path("package")}),
              Succeeds());
  ASSERT_THAT(run({"sh", "-c", "mv package/clpc_*.deb clpc.deb"}), Succeeds());
  const auto field = [&](const std::string& name) {
    return base::split(run({"dpkg-deb", "--field", "clpc.deb", name}).out, " ,\n");
  };
  EXPECT_THAT(field("Depends"), IsSupersetOf({"libllvm22", "libclang-cpp22", "opencl-c-headers",
                                              "libclang-common-22-dev", "libopencl1"}));
  EXPECT_THAT(field("Recommends"),
              IsSupersetOf({"libclc-22", "lld-22", "rocm-device-libs", "intel-opencl-icd"}));

  // Into a root of its own, which has this system's list of packages for the dependencies.
  write("root/var/lib/dpkg/info/format", "1\n");
  ASSERT_THAT(
      run({"sh", "-c", "cd root/var/lib/dpkg && mkdir updates && cp /var/lib/dpkg/status ."}),
      Succeeds());
  const auto dpkg = [&](const std::string& action, const std::string& package) {
    return run({"dpkg", "--root=" + path("root"), "--force-not-root,script-chrootless",
                "--no-triggers", "--log=log", action, package},
               {{"PATH", "/usr/sbin:/usr/bin:/sbin:/bin"}});
  };
  ASSERT_THAT(dpkg("--install", "clpc.deb"), Succeeds());
  EXPECT_THAT(dpkg("--status", "clpc").out, HasSubstr("Status: install ok installed"));
  EXPECT_THAT(files(), AllOf(Contains("root/usr/share/man/man1/clpc.1"),
                             Contains("root/usr/share/bash-completion/completions/clpc")));
  copy_project("debian_package");
  ASSERT_THAT(configure_and_build({"-DCMAKE_PREFIX_PATH=" + path("root/usr")}), Succeeds());
  EXPECT_THAT(run({build + "/app"}, native_only), Prints(native_result));
}

TEST_F(Consumer, FetchesFromGit) {
  REQUIRE_PROGRAM("git", "git");
  const Variables no_settings{{"GIT_CONFIG_GLOBAL", "/dev/null"}};
  ASSERT_THAT(run({"git", "init", "--initial-branch=main", "origin"}, no_settings), Succeeds());
  for (const std::string part :
       {"CMakeLists.txt", "README.md", "cmake", "docs", "base", "source", "bundle", "interface",
        "devices", "recording", "runtime", "bindings"}) {
    fs::copy(checked_in(part), path("origin/" + part), fs::copy_options::recursive);
  }
  ASSERT_THAT(run({"sh", "-c",
                   "cd origin && git add . && "
                   "git -c user.name=Test -c user.email=test@example.org commit -m Test"},
                  no_settings),
              Succeeds());
  copy_project("fetch_content");
  ASSERT_THAT(configure_and_build(without_llvm({"-DCLPC_URL=file://" + path("origin"),
                                                "-DCLPC_EXECUTABLE=" + built("bin/clpc")})),
              Succeeds());
  check_rebuilds({"cmake", "--build", build, "--target", "app"}, build + "/app");
}

TEST_F(Consumer, AddsASubdirectory) {
  copy_project("subdirectory");
  fs::create_directory_symlink(checked_in(""), path(project + "/clpc"));
  const Variables on_path{{"PATH", built("bin") + ":" + base::environment("PATH")}};
  ASSERT_THAT(configure_and_build(without_llvm({"-DCLPC_BUILD_COMPILER=OFF"}), on_path),
              Succeeds());
  EXPECT_THAT(run({build + "/app"}, native_only), Prints(native_result));
}

TEST_F(Consumer, UsesAMakefileWithPkgConfig) {
  install("moved préfix");
  copy_project("makefile");
  const Words make{"make", "-j4", "-C", project};
  ASSERT_THAT(run(make, with_pkg_config("moved préfix")), Succeeds());
  check_rebuilds(make, project + "/app", with_pkg_config("moved préfix"));
}

TEST_F(Consumer, UsesMeson) {
  REQUIRE_PROGRAM("meson", "meson");
  install("prefix");
  copy_project("meson");
  Variables variables = with_pkg_config("prefix");
  variables["PATH"] = path("prefix/bin") + ":" + base::environment("PATH");
  ASSERT_THAT(run({"meson", "setup", build, project}, variables), Succeeds());
  ASSERT_THAT(run({"ninja", "-C", build}), Succeeds());
  check_rebuilds({"ninja", "-C", build}, build + "/app");
}

TEST_F(Consumer, PkgConfigLeavesTheCxxLibraryStatic) {
  REQUIRE_DRIVER("intel");
  install("prefix");
  write("main.cpp", R"(#include <clpc/clpc.hpp>
int main() { return clpc::Buffer<int>{clpc::Queue{}, std::vector{7}}.read(clpc::Queue{})[0]; })");
  ASSERT_THAT(run({"sh", "-c",
                   "c++ -std=c++17 main.cpp $(pkg-config --cflags --libs clpc) -static-libstdc++"},
                  with_pkg_config("prefix")),
              Succeeds());
  EXPECT_THAT(run({"ldd", "a.out"}).out, Not(HasSubstr("libstdc++")));
  EXPECT_EQ(run({"./a.out"}, Driver::named("intel").alone()).status, 7);
}

/// With the static library, and with the shared one that bindings use.
TEST_F(Consumer, LinksWithTheCCompiler) {
  install("prefix");
  write("k.cl", fill_kernel);
  write("main.c", R"(#include <stdio.h>
#include "k.h"
int main(void) {
  cl_device_id device = clpc_select_device(NULL, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  size_t size;
  const void* bundle = kernels_k_bundle(&size);
  cl_int status;
  clCreateKernel(clpc_load(bundle, size, context, device, NULL, NULL), "fill", &status);
  printf("%d ", status);
  clpc_load(bundle, 9, context, device, NULL, &status);
  printf("%d %s", status, clpc_last_error());
})");
  ASSERT_THAT(clpc({"k.cl", "-o", "k.h"}), Succeeds());
  const std::string library = "$(pkg-config --variable=libdir clpc)";
  for (const std::string& flags :
       Words{"$(pkg-config --libs clpc)", "-L" + library + " -lclpc-c -Wl,-rpath," + library}) {
    const test::Run result =
        run({"sh", "-c", "cc $(pkg-config --cflags clpc) main.c " + flags + " -lOpenCL && ./a.out"},
            with_pkg_config("prefix"));
    EXPECT_THAT(result.out, testing::StartsWith("0 -42 the bundle is damaged")) << result;
  }
}

}  // namespace
}  // namespace clpc::test

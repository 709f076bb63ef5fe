#include "consumers/release.hpp"

#include <unistd.h>

#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/this_process.hpp"
#include "support/drivers.hpp"

namespace clpc::test {
namespace {

using testing::IsSupersetOf;

class Release : public ReleaseTest {
 protected:
  /// Where scripts/release has installed glibc 2.17.
  std::string old_glibc() const { return CLPC_DRIVERS_FOLDER "/glibc-2.17-" + processor(); }
  std::string old_root() const {
    return old_glibc() + "/" + processor() + "-conda-linux-gnu/sysroot";
  }

  /// Runs in the workspace, as a root that has nothing else but glibc 2.17.
  virtual test::Run on_old_glibc(Words words) const {
    if (!std::filesystem::exists(path("lib64"))) {
      EXPECT_THAT(run({"cp", "-a", old_root() + "/lib64", old_root() + "/lib", "."}), Succeeds());
      std::filesystem::create_directory(path("tmp"));
    }
    words.insert(words.begin(), {"unshare", "--root=.", "--wd=/"});
    if (geteuid() != 0) {
      words.insert(words.begin() + 1, "--map-root-user");
    }
    return run(words, {{"TMPDIR", "/tmp"}, {"CUDA_PATH", ""}, {"ROCM_PATH", ""}});
  }

  /// Builds for the release's processor and glibc 2.17.
  test::Run build_for_old_glibc(Words words) const {
    words.insert(words.begin(),
                 {"clang-22", "--target=" + processor() + "-linux-gnu", "--sysroot=" + old_root(),
                  "--gcc-install-dir=" + process::matching_paths(old_glibc(), "/lib/gcc/*/*").at(0),
                  "-fuse-ld=lld", "-static-libgcc", "-pthread", "-ldl", "-lm"});
    return run(words);
  }

  void expect_the_same_bundles() const {
    write("version.c",
          "#include <gnu/libc-version.h>\n#include <stdio.h>\n"
          "int main(void) { fputs(gnu_get_libc_version(), stdout); }");
    ASSERT_THAT(build_for_old_glibc({"version.c", "-o", "version"}), Succeeds());
    ASSERT_THAT(on_old_glibc({"./version"}), Prints("2.17"));

    // Debian's own libraries for AMD are older than the release's.
    Variables same_libraries = without_cuda;
    same_libraries["ROCM_PATH"] = path("clpc/lib/clpc/rocm");
    const std::string targets = "spirv,nvidia:sm_90,amd:gfx1100";
    for (const std::string sample : {"blur", "hello", "matmul", "reduce", "square"}) {
      write("k.cl", base::read_file(checked_in("kernels/" + sample + "/" + sample + ".cl")));
      const std::string bundle = sample + ".clpb";
      ASSERT_THAT(clpc({"k.cl", "-t", targets, "-o", "debian.clpb"}, same_libraries), Succeeds());
      ASSERT_THAT(on_old_glibc({"clpc/bin/clpc", "k.cl", "-t", targets, "-o", bundle}), Succeeds());
      EXPECT_THAT(base::split(clpc({"inspect", bundle}).out, " \n"),
                  IsSupersetOf({"spirv:1.4", "nvidia:sm_90:ptx", "amd:gfx1100"}));
      EXPECT_TRUE(read(bundle) == read("debian.clpb")) << sample;
    }
  }

  void expect_no_newer_symbols() const {
    Words checked;
    for (const std::string& name : files()) {
      if (base::starts_with(read(name), "\177ELF")) {
        const Words versions = base::split(
            run({"sh", "-c", R"(readelf -VW "$0" | sed -nE 's/.*Name: ([^ ]+) +Flags.*/\1/p')",
                 name})
                .out,
            "\n");
        EXPECT_THAT(versions, Not(testing::IsEmpty())) << name;
        EXPECT_THAT(versions,
                    testing::Each(testing::MatchesRegex(R"(GLIBC_2\.([0-9]|1[0-7])(\.[0-9])?)")))
            << name;
        checked.push_back(name);
      }
    }
    EXPECT_THAT(checked, IsSupersetOf(shared_libraries));
    EXPECT_THAT(checked, IsSupersetOf({"clpc/bin/clpc", "clpc/bin/clpc-device"}));
  }

  void expect_the_libraries_to_load() const {
    write("load.c", R"(
#include <dlfcn.h>
#include <stdio.h>
int main(int count, char** words) {
  return dlopen(words[1], RTLD_NOW) ? 0 : (fputs(dlerror(), stderr), 1);
})");
    ASSERT_THAT(build_for_old_glibc({"load.c", "-o", "load"}), Succeeds());
    Words libraries = shared_libraries;
    // An archive's symbols have no versions, so only a link tells what it needs.
    for (const Words& archives : {Words{"clpc/lib/libclpc.a", "-l:libstdc++.a"},
                                  Words{"clpc/lib/libclpc-c-static.a", "-lc"}}) {
      libraries.push_back(archives[0] + ".so");
      ASSERT_THAT(
          build_for_old_glibc({"-shared", "-Wl,-z,defs,--whole-archive", archives[0],
                               "-Wl,--no-whole-archive", archives[1], "-o", libraries.back()}),
          Succeeds());
    }
    for (const std::string& library : libraries) {
      EXPECT_THAT(on_old_glibc({"./load", library}), SucceedsSilently());
    }
  }

  static inline const Words shared_libraries{"clpc/lib/libclpc-c.so.1", "clpc/lib/libclpc-layer.so",
                                             "clpc/lib/clpc/stand-in/libOpenCL.so"};
};

TEST_F(Release, CompilesInARootThatHasOnlyTheCLibrary) {
  write("k.cl", "kernel void k(global float* x) { *x = exp(*x); }");
  ASSERT_THAT(
      on_old_glibc({"clpc/bin/clpc", "k.cl", "-t",
                    "spirv,nvidia:sm_90,amd:gfx1100,amd:gfx1201,amd:gfx942", "-o", "k.clpb"}),
      Succeeds());
  EXPECT_THAT(
      base::split(clpc({"inspect", "k.clpb"}).out, " \n"),
      IsSupersetOf({"spirv:1.4", "nvidia:sm_90:ptx", "amd:gfx1100", "amd:gfx1201", "amd:gfx942"}));
  for (const std::string program : {"clpc-device", "clpc-offline", "openclc"}) {
    EXPECT_THAT(on_old_glibc({"clpc/bin/" + program, "--help"}).out, HasSubstr(program));
  }
  EXPECT_THAT(files(),
              IsSupersetOf({"clpc/share/licenses/llvm-22-dev", "clpc/share/licenses/libclc-22",
                            "clpc/share/licenses/rocm-device-libs"}));
}

TEST_F(Release, GivesTheSameBundlesOnOldGlibcAsThisBuild) {
  expect_the_same_bundles();
}

TEST_F(Release, NeedsNoSymbolThatIsNewerThanOldGlibc) {
  expect_no_newer_symbols();
}

TEST_F(Release, ItsLibrariesLoadOnOldGlibc) {
  expect_the_libraries_to_load();
}

/// Under scripts/test-aarch64, the kernel hands programs for aarch64 to qemu.
class OnAarch64 : public Release {
 protected:
  std::string processor() const override { return "aarch64"; }

  test::Run on_old_glibc(Words words) const override {
    Variables variables = without_cuda;
    variables.insert({{"QEMU_LD_PREFIX", old_root()}, {"ROCM_PATH", ""}});
    words.insert(words.begin(), "/usr/bin/env");
    return run(words, variables);
  }
};

TEST_F(OnAarch64, TheReleaseGivesTheSameBundlesOnOldGlibcAsThisBuild) {
  expect_the_same_bundles();
}

/// This clpc has another C++ compiler and processor, and so another order for a call's arguments.
TEST_F(OnAarch64, TheReleaseGivesTheSamePtxForTheBuiltIns) {
  for (const std::string name :
       {"atomics", "conversions", "groups", "halves", "images", "shuffles", "work_items"}) {
    Words words{
        checked_in("tests/compiler/gpu/kernels/" + name + ".cl"),
        "-t",
        "nvidia:sm_90",
        "-cl-std=CL3.1",
        "-cl-ext=+cl_khr_fp16,+cl_intel_subgroups,+__opencl_c_work_group_collective_functions",
        "-cl-ext=+__opencl_c_read_write_images,+__opencl_c_atomic_order_acq_rel",
        "-o",
        "debian.ptx"};
    ASSERT_THAT(clpc(words, without_cuda), Succeeds());
    words.insert(words.begin(), "clpc/bin/clpc");
    words.back() = name + ".ptx";
    ASSERT_THAT(on_old_glibc(words), Succeeds());
    EXPECT_TRUE(read(name + ".ptx") == read("debian.ptx")) << name;
  }
}

TEST_F(OnAarch64, TheReleaseNeedsNoSymbolThatIsNewerThanOldGlibc) {
  expect_no_newer_symbols();
}

TEST_F(OnAarch64, TheLibrariesLoadOnOldGlibc) {
  expect_the_libraries_to_load();
}

TEST_F(OnAarch64, TheLayerReplaysAProgramOnPocl) {
  const std::string root = CLPC_DRIVERS_FOLDER "/aarch64-pocl";
  const std::string sources = checked_in("tests/layer/application/");
  ASSERT_THAT(
      run({"clang++-22", "--target=aarch64-linux-gnu", "-fuse-ld=lld", "-std=c++17",
           sources + "application.cpp", sources + "extensions.cpp", sources + "transcript.cpp",
           root + "/usr/lib/aarch64-linux-gnu/libOpenCL.so.1", "-o", "application"}),
      Succeeds());
  ASSERT_THAT(run({"clang-22", "--target=aarch64-linux-gnu", "-fuse-ld=lld", "-shared", "-fPIC",
                   checked_in("tests/stand_ins/faults.c"), "-o", "faults.so"}),
              Succeeds());
  write("k.cl", "kernel void k(global int* out) { *out = VALUE * (int)get_global_size(0); }");
  const Words application{"./application", "run", "k.cl", "-DVALUE=7", "1", "6"};

  // PoCL finds its built-ins from its library's path, and links kernels with the `ld` on PATH.
  Variables pocl{{"QEMU_LD_PREFIX", root},
                 {"LD_LIBRARY_PATH", root + "/usr/lib/aarch64-linux-gnu"},
                 {"QEMU_CPU", "cortex-a72"},
                 {"PATH", root + "/usr/bin:" + base::environment("PATH")},
                 {"OCL_ICD_VENDORS", root + "/etc/OpenCL/vendors"},
                 {"POCL_KERNEL_CACHE", "0"},
                 {"POCL_CACHE_DIR", path("cache")}};
  const auto under = [&](Words words) {
    words.insert(words.begin(), "clpc/bin/clpc");
    words.emplace_back("--");
    words.insert(words.end(), application.begin(), application.end());
    return run(words, pocl);
  };
  ASSERT_THAT(under({"record", "kept"}), Prints("7\n42\n"));
  ASSERT_THAT(run({"clpc/bin/clpc", "precompile", "kept"}, pocl), Succeeds());

  // From here on, the driver compiles no source and has no linker.
  write("refusing/faults.icd", path("faults.so"));
  pocl["OCL_ICD_VENDORS"] = path("refusing");
  pocl["CLPC_TEST_REAL_DRIVER"] =
      base::trimmed(base::read_file(root + "/etc/OpenCL/vendors/pocl.icd"));
  pocl["CLPC_TEST_FAULT"] = "refuse source";
  pocl["PATH"] = base::environment("PATH");
  EXPECT_THAT(run(application, pocl), FailsWith(1, "status -"));
  EXPECT_THAT(under({"replay", "kept", "--strict", "--report", "report"}), Prints("7\n42\n"));
  EXPECT_EQ(nlohmann::json::parse(read("report"))["served"], 1);
}

}  // namespace
}  // namespace clpc::test

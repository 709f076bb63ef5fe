// What other releases of AMD's and Intel's drivers and tools, than those at hand, ask of the
// images.
#include <filesystem>

#include "base/process/installed.hpp"
#include "base/text.hpp"
#include "support/workspace.hpp"

namespace clpc::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ContainsRegex;

class VendorsReleases : public CommandTest {
 protected:
  /// The code object's metadata, as text.
  std::string metadata_of(const std::string& source, Words options = {}) const {
    write("k.cl", source);
    options.insert(options.end(), {"k.cl", "-t", "amd:gfx1030", "-o", "k.hsaco"});
    EXPECT_THAT(clpc(options), SucceedsSilently());
    return run({"llvm-readelf-22", "--notes", "k.hsaco"}).out;
  }
};

TEST_F(VendorsReleases, AmdsCodeObjectsHaveNoHiddenParameterThatADriverTripsOn) {
  for (const char* level : {"-O0", "-O2"}) {
    EXPECT_THAT(metadata_of(R"(int read(local int* p) { return p[get_local_id(0)]; }
                    kernel void k(global int* o, local int* p) { o[get_global_id(0)] = read(p); })",
                            {level}),
                AllOf(HasSubstr("dynamic_shared_pointer"), HasSubstr("hidden_none"),
                      Not(HasSubstr("hidden_dynamic_lds_size")),
                      Not(HasSubstr("hidden_completion_action"))))
        << level;
  }
}

TEST_F(VendorsReleases, AmdsKernelsAreBuiltForTheirDeclaredSizes) {
  EXPECT_THAT(metadata_of(fill_kernel), ContainsRegex("max_flat_workgroup_size: 256"));
  EXPECT_THAT(metadata_of(fill_kernel, {"--local-size", "fill=32x16"}),
              ContainsRegex("max_flat_workgroup_size: 512"));
  EXPECT_THAT(clpc({"k.cl", "-t", "amd:gfx1030", "--local-size", "fill=2048", "-o", "k.hsaco"}),
              FailsWith(1, "amd:gfx1030 runs at most 1024 work-items"));
}

TEST_F(VendorsReleases, AmdsOlderProcessorsHaveOlderLimits) {
  write("k.cl",
        "#if __OPENCL_VERSION__ < 200\n#error old\n#endif\n"
        "kernel void k(global int* o) { local int a[10000]; a[*o] = 1; *o = a[o[1]]; }");
  const auto build = [&](const char* target) {
    return clpc({"k.cl", "-t", target, "-o", "k.clpb"});
  };
  EXPECT_THAT(build("amd:gfx803"), FailsWith(1, "error: old"));
  EXPECT_THAT(build("amd:gfx906"), SucceedsSaying("32768 on amd:gfx906 on Windows"));
  EXPECT_THAT(build("amd:gfx1030"), SucceedsSilently());
}

TEST_F(VendorsReleases, AmdsCompilersDefineTheWavesSize) {
  write(
      "k.cl",
      "#if __AMDGCN_WAVEFRONT_SIZE != WAVE || __AMDGCN_WAVEFRONT_SIZE__ != WAVE\n#error\n#endif\n" +
          std::string{fill_kernel});
  EXPECT_THAT(clpc({"k.cl", "-DWAVE=32", "-t", "amd:gfx1030", "-o", "k.hsaco"}), Succeeds());
  EXPECT_THAT(clpc({"k.cl", "-DWAVE=64", "-t", "amd:gfx90a", "-o", "k.hsaco"}), Succeeds());
}

TEST_F(VendorsReleases, AmdsDriverGivesTheLargestVariablesSizeFromVersion2) {
  const auto build = [&](const char* language) {
    return clpc({"k.cl", language, "-t", "amd:gfx1030", "-o", "k.hsaco"});
  };
  write("k.cl", "#ifndef CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE\n#error none\n#endif\n" +
                    std::string{fill_kernel});
  EXPECT_THAT(build("-cl-std=CL1.2"), FailsWith(1, "error: none"));
  EXPECT_THAT(build("-cl-std=CL2.0"), SucceedsSilently());
  write("k.cl", "kernel void k(global long* o) { *o = CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE; }");
  EXPECT_THAT(
      build("-cl-std=CL2.0"),
      AllOf(SucceedsSaying("which follows a card's memory"),
            SucceedsSaying("assumes that CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE == 536870912")));
}

TEST_F(VendorsReleases, AmdsProcessorsWithoutImagesDoNotSayThatTheyHaveThem) {
  // The kernel calls nothing in the libraries, so that empty ones do.
  write("empty.cl", "");
  fs::create_directories(path("amdgcn/bitcode"));
  ASSERT_THAT(run({"clang-22", "-cc1", "-triple", "amdgcn-amd-amdhsa", "-emit-llvm-bc",
                   "-mcode-object-version=none", "empty.cl", "-o", "empty.bc"}),
              Succeeds());
  for (const char* name :
       {"opencl", "ocml", "ockl", "oclc_isa_version_942", "oclc_isa_version_1100"}) {
    fs::copy(path("empty.bc"), path("amdgcn/bitcode/") + name + ".bc");
  }
  write("k.cl", "kernel void k(global int* o) {\n#ifdef __IMAGE_SUPPORT__\n*o = 1;\n#endif\n}");
  const auto build = [&](const char* target, const char* language) {
    return clpc({"k.cl", language, "-t", target, "-o", "k.hsaco"}, {{"ROCM_PATH", path(".")}});
  };
  for (const char* language : {"-cl-std=CL1.2", "-cl-std=CL2.0", "-cl-std=CL3.0"}) {
    EXPECT_THAT(build("amd:gfx942", language), SucceedsSaying("__IMAGE_SUPPORT__ is not defined"));
  }
  EXPECT_THAT(build("amd:gfx1100", "-cl-std=CL1.2"),
              SucceedsSaying("__IMAGE_SUPPORT__ is defined"));
}

TEST_F(VendorsReleases, AmdsImagesHaveShufflesButOnlyTheirOwnSizeOfSubGroup) {
  EXPECT_THAT(clpc({checked_in("tests/compiler/gpu/kernels/shuffles.cl"), "-cl-std=CL3.1", "-t",
                    "amd:gfx1030", "-o", "k.hsaco"}),
              SucceedsSilently());
  write("k.cl",
        "__attribute__((intel_reqd_sub_group_size(32)))\n"
        "kernel void k(global int* p) { *p = sub_group_reduce_add(*p); }");
  EXPECT_THAT(clpc({"k.cl", "-cl-std=CL2.0", "-t", "amd:gfx1030", "-o", "k.hsaco"}), Succeeds());
  EXPECT_THAT(
      clpc({"k.cl", "-cl-std=CL2.0", "-t", "amd:gfx906", "-o", "k.hsaco"}),
      FailsWith(1, "k.cl:2: error: a sub-group size of 32 is not available for amd:gfx906"));
}

TEST_F(VendorsReleases, RocmsLibrariesAreFoundWhereEachReleaseKeepsThem) {
  const Words installed = process::matching_paths("/usr/lib", "/*/amdgcn/bitcode");
  ASSERT_FALSE(installed.empty()) << "rocm-device-libs is missing";
  write("k.cl", fill_kernel);
  const fs::path root = path("rocm [7]");
  for (const char* folder : {"lib/llvm", "lib/llvm/lib/clang/20/lib", "lib", "lib/clang/19"}) {
    fs::remove_all(root);
    fs::create_directories(root / folder / "amdgcn");
    fs::create_directory_symlink(installed[0], root / folder / "amdgcn/bitcode");
    EXPECT_THAT(clpc({"k.cl", "-t", "amd:gfx1030", "-o", "k.hsaco"}, {{"ROCM_PATH", root}}),
                SucceedsSilently())
        << folder;
  }
}

TEST_F(VendorsReleases, ANewerOclocIsAskedForKernelsThatTheDriverLoads) {
  // Like ocloc 24.26, it has the option, and adds an extension to its output.
  write("ocloc", "#!/bin/bash\nreal=" + process::find_program("ocloc") + R"(
    [[ $2 == --help ]] && echo "  -stateful_address_mode" && exit
    [[ $1 == compile ]] || exec "$real" "$@"
    [[ ${*: -2} == "-stateful_address_mode bindful" ]] || exit 1
    words=("${@:1:$#-2}")
    exec "$real" "${words[@]/#program.bin/program.bin.bin}")");
  ASSERT_THAT(run({"chmod", "+x", "ocloc"}), Succeeds());
  write("k.cl", fill_kernel);
  const Words command{"k.cl", "-t", "intel:tgllp", "-o", "k.bin"};
  ASSERT_THAT(clpc(command), Succeeds());
  const std::string expected = read("k.bin");
  EXPECT_THAT(clpc(command, {{"PATH", path(".") + ":/usr/bin:/bin"}}), SucceedsSilently());
  EXPECT_EQ(read("k.bin"), expected);
}

}  // namespace
}  // namespace clpc::test

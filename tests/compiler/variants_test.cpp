// Variants that only some targets build, and what is said of definitions.
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "support/drivers.hpp"

namespace clpc::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;

constexpr const char* tiled_kernel = R"(
kernel void k(global T* x) {
  local T tile[TILE];
  tile[get_local_id(0)] = x[0];
  barrier(CLK_LOCAL_MEM_FENCE);
  x[0] = tile[TILE - 1];
})";

class UnevenVariants : public CommandTest {
 protected:
  void SetUp() override { write("k.cl", tiled_kernel); }

  test::Run build(const std::string& options, const std::string& output = "k.clpb") const {
    return clpc(base::split("k.cl " + options + " -o " + output));
  }

  /// "float 8: amd:gfx1030 source" for each variant.
  Words images(const std::string& bundle = "k.clpb") const {
    Words all;
    const json inspected = json::parse(clpc({"inspect", bundle, "--json"}).out);
    for (const json& variant : inspected["variants"]) {
      const json& values = variant["definitions"];
      all.push_back(values.value("T", "") + " " + values.value("TILE", "") + ":");
      for (const json& image : variant["images"]) {
        all.back() += " " + image["name"].get<std::string>();
      }
    }
    return all;
  }

  /// The definitions of the variant that a program would load on AMD's GPU of that name.
  std::string loaded_on(const std::string& gpu, const Words& options = {}) const {
    write("vendors/gpu.icd", built("tests/compiler/gpu/libstand_in_gpu.so") + "\n");
    Words command{"load", "k.clpb", "--json"};
    command.insert(command.end(), options.begin(), options.end());
    const json report =
        json::parse(clpc_device(command, {{"OCL_ICD_VENDORS", path("vendors/")},
                                          {"GPU_PLATFORM", "AMD Accelerated Parallel Processing"},
                                          {"GPU_NAME", gpu}})
                        .out);
    return report["definitions"].value("T", "") + " " + report["definitions"].value("TILE", "") +
           " " + report["image"].get<std::string>();
  }
};

TEST_F(UnevenVariants, OneThatNeedsWhatATargetLacksIsLeftOutThere) {
  const test::Run result = build("--variant T=float,double -DTILE=8 -t amd:gfx1030,intel:tgllp");
  EXPECT_THAT(result, Succeeds());
  EXPECT_EQ(result.err,
            "clpc: note: the variant T=double is left out for intel:tgllp: k.cl:2: 'double' needs "
            "cl_khr_fp64, which the device lacks\n");
  EXPECT_THAT(images(), ElementsAre("float 8: amd:gfx1030 intel:tgllp source",
                                    "double 8: amd:gfx1030 source"));

  EXPECT_THAT(
      build("--variant TILE=8,20000 -DT=float -t amd:gfx1030 --no-source").err,
      HasSubstr("TILE=20000 is left out for amd:gfx1030: k.cl:2: kernel 'k' uses 80000 bytes"));
  EXPECT_THAT(images(), ElementsAre("float 8: amd:gfx1030", "float 20000:"));
}

TEST_F(UnevenVariants, ATargetThatCanBuildNoneIsAnErrorAndSoIsATypo) {
  EXPECT_THAT(build("--variant T=double,double2 -DTILE=8 -t intel:tgllp"),
              FailsWith(1, "no variant of 'k.cl' can be built for intel:tgllp"));
  EXPECT_EQ(build("-DT=double -DTILE=8 -t intel:tgllp").err,
            "clpc: error: cannot build 'k.cl' for intel:tgllp: k.cl:2: 'double' needs cl_khr_fp64, "
            "which the device lacks\n");
  EXPECT_THAT(build("--variant T=float,doubel -DTILE=8 -t amd:gfx1030"), FailsWith(1, "doubel"));
  EXPECT_THAT(files(), ElementsAre("k.cl"));
}

TEST_F(UnevenVariants, AProgramWithNoKernelForATargetHasNoImageForIt) {
  write("k.cl", "#ifdef cl_khr_fp64\nkernel void k(global double* x) { *x = 1; }\n#endif\n");
  EXPECT_THAT(build("-t intel:tgllp,amd:gfx1030"),
              SucceedsSaying("left out for intel:tgllp: it has no kernel without cl_khr_fp64"));
  EXPECT_THAT(images(), ElementsAre(" : amd:gfx1030 source"));
}

TEST_F(UnevenVariants, ATargetWithValuesOfItsOwnHasItsOwnDefault) {
  const std::string options =
      "--variant T=float,int --variant TILE=8 --variant amd:gfx1030@TILE=32,64 ";
  ASSERT_THAT(build(options + "-t amd:gfx1030,amd:gfx906"), SucceedsSilently());
  EXPECT_THAT(images(), ElementsAre("float 8: amd:gfx906 source", "int 8: amd:gfx906 source",
                                    "float 32: amd:gfx1030 source", "float 64: amd:gfx1030 source",
                                    "int 32: amd:gfx1030 source", "int 64: amd:gfx1030 source"));
  EXPECT_EQ(loaded_on("gfx906"), "float 8 amd:gfx906");
  EXPECT_EQ(loaded_on("gfx1030"), "float 32 amd:gfx1030");
  EXPECT_EQ(loaded_on("gfx1030", {"-DT=int"}), "int 32 amd:gfx1030");
  EXPECT_EQ(loaded_on("gfx1030", {"-DTILE=8"}), "float 8 source");
  EXPECT_EQ(loaded_on("gfx900"), "float 8 source");

  EXPECT_THAT(build("--variant amd@TILE=8"), FailsWith(2, "needs a '--variant TILE=...'"));
  EXPECT_THAT(build("--variant TILE=4 --variant adm@TILE=8"), FailsWith(2, "names no GPU target"));
  const std::string check =
      "check k.cl -DT=float --variant TILE=8 --variant amd@TILE=20000 --profile ";
  EXPECT_THAT(clpc(base::split(check + "nvidia")), Succeeds());
  EXPECT_THAT(clpc(base::split(check + "amd")), FailsWith(1, "variants: TILE=20000"));
}

TEST_F(UnevenVariants, MergingKeepsEachBundlesDefaultForItsDevices) {
  ASSERT_THAT(build("-DT=float --variant TILE=16,32 -t amd:gfx906", "a.clpb"), Succeeds());
  ASSERT_THAT(build("-DT=float --variant TILE=64,16 -t amd:gfx1030", "b.clpb"), Succeeds());
  ASSERT_THAT(clpc({"merge", "a.clpb", "b.clpb", "-o", "k.clpb"}), SucceedsSilently());
  EXPECT_THAT(images(), ElementsAre("float 16: amd:gfx906 amd:gfx1030 source",
                                    "float 32: amd:gfx906 source", "float 64: amd:gfx1030 source"));
  EXPECT_EQ(loaded_on("gfx906"), "float 16 amd:gfx906");
  EXPECT_EQ(loaded_on("gfx1030"), "float 64 amd:gfx1030");

  write("k.cl", base::replaced(tiled_kernel, "- 1", "- 2"));
  ASSERT_THAT(build("-DT=float --variant TILE=4", "b.clpb"), Succeeds());
  EXPECT_THAT(clpc({"merge", "a.clpb", "b.clpb", "-o", "k.clpb"}),
              FailsWith(2, "different sources"));
}

TEST_F(UnevenVariants, ADefinitionChoosesAmongABundlesVariants) {
  ASSERT_THAT(build("-DT=float --variant TILE=16,32 -t amd:gfx1030"), Succeeds());
  ASSERT_THAT(build("-DT=float -DTILE=32 -t amd:gfx1030", "direct.hsaco"), Succeeds());
  const std::string command = "k.clpb -t amd:gfx1030 -o k.hsaco ";
  EXPECT_THAT(clpc(base::split(command)), FailsWith(2, "choose one, as with -DTILE=16"));
  EXPECT_THAT(clpc(base::split(command + "-DTILE=8")),
              FailsWith(2, "no variant with TILE=8; it has 16, 32"));
  ASSERT_THAT(clpc(base::split(command + "-DTILE=32")), SucceedsSilently());
  EXPECT_EQ(read("k.hsaco"), read("direct.hsaco"));
}

TEST_F(UnevenVariants, TypesAreTheArgumentsOfTheProgramsTemplate) {
  write("k.cl", "kernel void k(global T* x, U y) {}");
  ASSERT_THAT(
      clpc({"k.cl", "--variant=T=float4,unsigned long", "--variant=U=int,short", "-o", "k.hpp"}),
      Succeeds());
  const auto use = [&](const std::string& text) {
    write("use.cpp", "#include \"k.hpp\"\nusing namespace kernels::k;\n" + text);
    return run(
        {"g++", "-std=c++17", "-Wall", "-Werror", "-fsyntax-only", public_headers(), "use.cpp"});
  };
  EXPECT_THAT(use("static_assert(std::is_base_of_v<T_float4_U_int::Program, Program<>>);\n"
                  "static_assert(std::is_base_of_v<T_unsigned_long_U_short::Program, "
                  "Program<std::uint64_t, short>>);"),
              SucceedsSilently());
  EXPECT_THAT(use("struct Holder { Program<float> program; };"),
              FailsWith(1, "was built only for <clpc::float4, std::int32_t>, "));
}

TEST_F(UnevenVariants, ANameThatTheSourceNeverUsesIsReported) {
  const std::string used = "-DT=float -DTILE=8 ";
  EXPECT_THAT(build("-DT=float --variant TIEL=8,16"),
              FailsWith(1, "never uses it; did you mean 'TILE'?"));
  for (const char* option :
       {"-DOTHER=secret", "--variant OTHER=1,2", "--vendor-define amd:OTHER"}) {
    EXPECT_THAT(build(used + option + " -Werror"),
                SucceedsSaying("'OTHER' is defined by an option"));
    EXPECT_THAT(clpc(base::split("check k.cl " + used + option)),
                SucceedsSaying("-Wunused-definition"));
    EXPECT_THAT(build(used + option + " --shared-options"), SucceedsSilently());
  }
  EXPECT_THAT(build(used + "-DOTHER -Werror=unused-definition"), FailsWith(1, "'OTHER'"));
  EXPECT_THAT(build(used + "-DOTHER -Wno-unused-definition"), SucceedsSilently());

  write("k.cl", "#include PART\n#ifdef cl_amd_printf\nRARE\n#endif\n");
  write("a.h", "kernel void k(void) {}");
  write("b.h", "kernel void k(void) { int x[SIZE]; }");
  EXPECT_THAT(build(R"(--variant PART="a.h","b.h" -DSIZE=WIDTH -DWIDTH=2 -DRARE=)"),
              SucceedsSilently());
}

}  // namespace
}  // namespace clpc::test

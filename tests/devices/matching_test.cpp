// Which image each GPU is given. No such GPU is needed: see stand_in_gpu.c.
#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "bundle/contents.hpp"
#include "support/drivers.hpp"

namespace clpc::test {
namespace {

class GpuMatching : public CommandTest {
 protected:
  void build(const std::string& targets, const Variables& variables = {},
             const std::string& source = fill_kernel) const {
    write("vendors/gpu.icd", built("tests/compiler/gpu/libstand_in_gpu.so") + "\n");
    write("k.cl", source);
    ASSERT_THAT(clpc({"k.cl", "-t", targets, "-o", "k.clpb"}, variables), Succeeds());
  }

  test::Run on_gpu(const Words& arguments, Variables gpu) const {
    gpu["OCL_ICD_VENDORS"] = path("vendors/");
    return clpc_device(arguments, gpu);
  }

  std::string chosen(const Variables& gpu) const {
    const test::Run result = on_gpu({"load", "k.clpb", "--json"}, gpu);
    return result.status == 0 ? nlohmann::json::parse(result.out)["image"].get<std::string>()
                              : result.err;
  }

  static Variables nvidia(int major, int minor) {
    return {{"GPU_PLATFORM", "NVIDIA CUDA"},
            {"GPU_MAJOR", std::to_string(major)},
            {"GPU_MINOR", std::to_string(minor)}};
  }

  static Variables amd(const std::string& name) {
    return {{"GPU_PLATFORM", "AMD Accelerated Parallel Processing"}, {"GPU_NAME", name}};
  }

  static Variables intel_xe() {
    return {{"GPU_PLATFORM", "Intel(R) OpenCL Graphics"},
            {"GPU_IP_VERSION", std::to_string(12 << 22)}};
  }

  static Variables with(Variables gpu, const std::string& name, const std::string& value) {
    gpu[name] = value;
    return gpu;
  }
};

TEST_F(GpuMatching, NvidiaTakesTheNearestCubinOfItsMajorVersionOrElsePtx) {
  // So that no CUDA is needed, this ptxas copies its input.
  write("ptxas",
        "#!/bin/sh\n[ \"$1\" = --help ] && echo \"'sm_75','sm_80','sm_86'\" || cp \"$4\" \"$6\"\n");
  ASSERT_THAT(run({"chmod", "+x", "ptxas"}), Succeeds());
  build("nvidia:sm_80,nvidia:sm_86,nvidia:sm_75", {{"PATH", path(".") + ":/usr/bin:/bin"}});
  EXPECT_EQ(chosen(nvidia(7, 0)), "source");
  EXPECT_EQ(chosen(nvidia(7, 5)), "nvidia:sm_75:cubin");
  EXPECT_EQ(chosen(nvidia(8, 0)), "nvidia:sm_80:cubin");
  EXPECT_EQ(chosen(nvidia(8, 9)), "nvidia:sm_86:cubin");
  EXPECT_EQ(chosen(nvidia(9, 0)), "nvidia:sm_86:ptx");
  EXPECT_EQ(chosen(nvidia(12, 0)), "nvidia:sm_86:ptx");

  Variables through_pocl = nvidia(8, 0);
  through_pocl["GPU_PLATFORM"] = "Portable Computing Language";
  EXPECT_EQ(chosen(through_pocl), "source");
  EXPECT_THAT(on_gpu({"load", "k.clpb"}, nvidia(7, 0)).out,
              HasSubstr("it is for sm_75, and the device is sm_70"));
  EXPECT_THAT(on_gpu({"list"}, nvidia(8, 9)).out, HasSubstr("-t nvidia:sm_89\n"));
}

TEST_F(GpuMatching, NvidiaGivesCodeWithASuffixOnlyToThatGpuOrItsFamily) {
  build("nvidia:sm_90a,nvidia:sm_100f", without_cuda);
  EXPECT_EQ(chosen(nvidia(9, 0)), "nvidia:sm_90a:ptx");
  EXPECT_EQ(chosen(nvidia(10, 3)), "nvidia:sm_100f:ptx");
  EXPECT_EQ(chosen(nvidia(12, 0)), "source");
}

TEST_F(GpuMatching, AmdTakesItsProcessorWithNoOtherSetting) {
  build("amd:gfx906,amd:gfx906:xnack-,amd:gfx90a:sramecc-,amd:gfx1030");
  EXPECT_EQ(chosen(amd("gfx906:sramecc+:xnack-")), "amd:gfx906:xnack-");
  EXPECT_EQ(chosen(amd("gfx906:sramecc+:xnack+")), "amd:gfx906");
  EXPECT_EQ(chosen(amd("gfx90a:sramecc-:xnack+")), "amd:gfx90a:sramecc-");
  EXPECT_EQ(chosen(amd("gfx90a:sramecc+:xnack+")), "source");
  EXPECT_EQ(chosen(amd("gfx1030")), "amd:gfx1030");
  EXPECT_EQ(chosen(amd("gfx1031")), "source");
  EXPECT_EQ(chosen({{"GPU_PLATFORM", "rusticl"}, {"GPU_NAME", "gfx1030"}}), "source");
  EXPECT_THAT(on_gpu({"list"}, amd("gfx906:xnack-")).out, HasSubstr("-t amd:gfx906:xnack-\n"));
}

TEST_F(GpuMatching, AnImageWhoseKernelsLostTheirParametersIsPassedOver) {
  build("amd:gfx1030");
  Variables gpu = amd("gfx1030");
  gpu["GPU_PARAMETERS"] = "2";
  EXPECT_EQ(chosen(gpu), "amd:gfx1030");
  gpu["GPU_PARAMETERS"] = "0";
  EXPECT_EQ(chosen(gpu), "source");
  EXPECT_THAT(on_gpu({"load", "k.clpb"}, gpu).out, HasSubstr("has 0 parameters, not 2"));
}

TEST_F(GpuMatching, EachDriverGetsItsOwnOptions) {
  build("amd:gfx1030");
  const auto options_on = [&](const Variables& gpu) { return on_gpu({"load", "k.clpb"}, gpu).err; };
  EXPECT_EQ(options_on(amd("gfx1030")), "options '-cl-std=CL2.0 -cl-uniform-work-group-size'\n");
  ASSERT_THAT(clpc({"k.cl", "-cl-nv-verbose", "-cl-intel-no-spill", "-o", "k.clpb"}), Succeeds());
  EXPECT_EQ(options_on(amd("gfx1030")), "options '-cl-std=CL1.2'\n");
  EXPECT_EQ(options_on(nvidia(9, 0)), "options '-cl-std=CL1.2 -cl-nv-verbose'\n");
  EXPECT_EQ(options_on({{"GPU_PLATFORM", "Intel(R) OpenCL Graphics"}}),
            "options '-cl-std=CL1.2 -cl-intel-no-spill'\n");
}

TEST_F(GpuMatching, IntelsDriverJudgesTheBinariesOfItsArchitecture) {
  build("intel:skl,intel:tgllp,intel:acm-g10");
  const auto intel = [](unsigned ip_version) -> Variables {
    return {{"GPU_PLATFORM", "Intel(R) OpenCL Graphics"},
            {"GPU_IP_VERSION", std::to_string(ip_version)}};
  };
  EXPECT_EQ(chosen(intel(9 << 22 | 9)), "intel:skl");
  EXPECT_EQ(chosen(intel(12 << 22)), "intel:tgllp");
  EXPECT_EQ(chosen(intel(20 << 22 | 1 << 14)), "source");
  Variables arc = intel(12 << 22 | 55 << 14 | 8);
  arc["GPU_REFUSES"] =
      std::to_string(bundle::open_contents(path("k.clpb")).variants[0].images[1].payload.size);
  EXPECT_EQ(chosen(arc), "intel:acm-g10");
  EXPECT_EQ(chosen(nvidia(9, 0)), "source");
}

TEST_F(GpuMatching, AmdsCompilerIsAskedOnlyAboutMacrosThatDifferBetweenItsDrivers) {
  const auto build_testing = [&](const std::string& target, const std::string& test) {
    build(target, {}, "kernel void k(global int* o) {\n#if " + test + "\n*o = 1;\n#endif\n}");
    return clpc({"inspect", "k.clpb"}).out;
  };
  EXPECT_THAT(build_testing("amd:gfx1030", "__AMDGCN__ && __gfx1030__ && FP_FAST_FMAF"),
              Not(HasSubstr("compiler_test")));
  EXPECT_THAT(build_testing("amd:gfx906", "__amdgcn_feature_xnack__"),
              HasSubstr("compiler_test: -cl-std=CL1.2 !defined(__amdgcn_feature_xnack__)\n"));
  EXPECT_THAT(build_testing("amd:gfx1030", "__AMDGCN__ && __AMDGCN_WAVEFRONT_SIZE == 32"),
              HasSubstr("compiler_test: -cl-std=CL1.2 __AMDGCN_WAVEFRONT_SIZE == 32\n"));
  EXPECT_EQ(chosen(with(amd("gfx1030"), "GPU_KERNELS", "yes")), "amd:gfx1030");
  EXPECT_EQ(chosen(with(amd("gfx1030"), "GPU_KERNELS", "no")), "source");

  build("amd:gfx906", {},
        "kernel void k(global int* o) {\n#ifdef __amdgcn_target_id__\n*o = sizeof "
        "__amdgcn_target_id__;\n#endif\n}");
  EXPECT_EQ(chosen(amd("gfx906")), "amd:gfx906");
  EXPECT_EQ(chosen(amd("gfx906:xnack-")), "source");
}

TEST_F(GpuMatching, AmdsImagesAreForTheDriversDefaultSettings) {
  build("amd:gfx1030");
  for (const char* name :
       {"AMD_OCL_BUILD_OPTIONS", "AMD_OCL_BUILD_OPTIONS_APPEND", "AMD_OCL_LINK_OPTIONS",
        "AMD_GPU_FORCE_SINGLE_FP_DENORM", "GPU_ENABLE_WAVE32_MODE"}) {
    const Variables gpu = with(amd("gfx1030"), name, "0");
    EXPECT_EQ(chosen(gpu), "source");
    EXPECT_THAT(on_gpu({"load", "k.clpb"}, gpu).out,
                HasSubstr(std::string{"at their defaults, and this process sets "} + name));
  }
  for (const char* name :
       {"HSA_OVERRIDE_GFX_VERSION", "AMD_OCL_WAIT_COMMAND", "GPU_ENABLE_LARGE_ALLOCATION"}) {
    EXPECT_EQ(chosen(with(amd("gfx1030"), name, "1")), "amd:gfx1030") << name;
  }
}

TEST_F(GpuMatching, IntelsImagesAreForTheSettingsThatOclocHad) {
  build("intel:tgllp");
  for (const char* name : {"InjectApiBuildOptions", "NEO_InjectInternalBuildOptions",
                           "OverrideDefaultFP64Settings", "IGC_EnableDPEmulation"}) {
    EXPECT_EQ(chosen(with(intel_xe(), name, "1")), "source") << name;
  }
  for (const char* name : {"NEO4J_HOME", "NEO_CACHE_PERSISTENT", "NEOReadDebugKeys",
                           "CL_CONFIG_CPU_FORCE_PRIVATE_MEM_SIZE"}) {
    EXPECT_EQ(chosen(with(intel_xe(), name, "1")), "intel:tgllp") << name;
  }
  for (const char* file : {"neo.config", "igdrcl.config"}) {
    write(file, "PrintDebugMessages = 1\r\n InjectApiBuildOptions = -DA=1\r\n");
    EXPECT_EQ(chosen(intel_xe()), "source") << file;
  }
  write("igdrcl.config", "PrintDebugMessages = 0\n");
  EXPECT_EQ(chosen(intel_xe()), "intel:tgllp");

  build("intel:tgllp", {{"IGC_EnableDPEmulation", "1"}});
  EXPECT_EQ(chosen(intel_xe()), "source");
  EXPECT_EQ(chosen(with(intel_xe(), "IGC_EnableDPEmulation", "1")), "intel:tgllp");
}

TEST_F(GpuMatching, IntelsImagesAreForTheExtensionsThatOclocDefined) {
  build("intel:tgllp", {}, R"(
    #pragma OPENCL EXTENSION cl_khr_byte_addressable_store : enable
    // Not cl_khr_icd.
    kernel void k(global long* o) {
    #if defined(cl_khr_fp16) && !defined(cl_khr_fp64)
      *o = 1;
    #endif
    })");
  EXPECT_EQ(chosen(with(intel_xe(), "GPU_EXTENSIONS", "cl_khr_fp16")), "intel:tgllp");
  EXPECT_EQ(chosen(with(intel_xe(), "GPU_EXTENSIONS", "cl_khr_fp16 cl_khr_fp64")), "source");
  EXPECT_EQ(chosen(intel_xe()), "source");

  write("k.cl", "kernel void k(global long* o) { *o = CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE; }");
  EXPECT_THAT(clpc({"k.cl", "-cl-std=CL3.0", "-t", "intel:tgllp", "-o", "k.bin"}), Succeeds());
}

TEST_F(GpuMatching, ImagesThatHoldTheirVariablesAsTextStillMatch) {
  build("amd:gfx1030");
  const auto store = [&](const std::string& variables) {
    bundle::Contents contents = bundle::open_contents(path("k.clpb"));
    contents.variants[0].images[0].conditions = {{"driver_variables", variables}};
    base::write_file(path("k.clpb"), bundle::write_contents(contents));
  };
  store("AMD_OCL_BUILD_OPTIONS=-DA -DB HSA_OVERRIDE_GFX_VERSION=10.3.0");
  const Variables gpu = with(amd("gfx1030"), "HSA_OVERRIDE_GFX_VERSION", "10.3.0");
  EXPECT_EQ(chosen(with(gpu, "AMD_OCL_BUILD_OPTIONS", "-DA -DB")), "amd:gfx1030");
  EXPECT_EQ(chosen(with(gpu, "AMD_OCL_BUILD_OPTIONS", "-DA")), "source");
  EXPECT_EQ(chosen(gpu), "source");
  store("NEO4J_HOME=/db");
  EXPECT_EQ(chosen(with(intel_xe(), "NEO4J_HOME", "/db")), "amd:gfx1030");
}

}  // namespace
}  // namespace clpc::test

// Which image each GPU is given. No such GPU is needed: see stand_in_gpu.c.
#include <nlohmann/json.hpp>

#include "bundle/contents.hpp"
#include "support/drivers.hpp"

namespace clpc::test {
namespace {

class GpuMatching : public CommandTest {
 protected:
  void build(const std::string& targets, const Variables& variables = {}) const {
    write("vendors/gpu.icd", built("tests/gpu/libstand_in_gpu.so") + "\n");
    write("k.cl", fill_kernel);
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

}  // namespace
}  // namespace clpc::test

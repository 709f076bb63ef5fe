// What clpc-offline makes of the descriptions of devices that are not here.
#include "support/drivers.hpp"
#include "support/workspace.hpp"

namespace clpc::test {
namespace {

using testing::AllOf;
using testing::StartsWith;

class Offline : public CommandTest {
 protected:
  static std::string device(const std::string& name, const std::string& version,
                            const std::string& more = {}) {
    return "CL_DEVICE_ADDRESS_BITS=64\nCL_DEVICE_NAME=\"" + name +
           "\"\nCL_DEVICE_VERSION=\"OpenCL " + version + "\"\n" + more;
  }

  test::Run offline(const std::string& mode, const std::string& info, const Words& options = {},
                    Variables variables = {}, const std::string& source = fill_kernel) const {
    write("device info", info);
    write("k.cl", source);
    Words command{built("bin/clpc-offline"),      "--source",       "k.cl", "--output=out",
                  "--cl-device-info=device info", "--mode=" + mode, "--"};
    command.insert(command.end(), options.begin(), options.end());
    variables.insert(without_cuda.begin(), without_cuda.end());
    return run(command, variables);
  }
};

TEST_F(Offline, TheTargetFollowsTheDeviceOrTheVariable) {
  for (const auto& [name, target] : {std::pair{"NVIDIA H100 80GB HBM3", "sm_90"},
                                     {"NVIDIA A10G", "sm_86"},
                                     {"NVIDIA A100-SXM4-40GB", "sm_80"},
                                     {"Quadro RTX 4000", "sm_75"},
                                     {"NVIDIA RTX 5000 Ada Generation", "sm_89"}}) {
    ASSERT_THAT(offline("binary", device(name, "3.0 CUDA")), Succeeds());
    EXPECT_THAT(read("out"), HasSubstr(std::string{".target "} + target)) << name;
  }
  const std::string unknown = device("NVIDIA Z9", "3.0 CUDA");
  EXPECT_THAT(offline("binary", unknown), FailsWith(2, "set CLPC_TARGET"));
  ASSERT_THAT(offline("binary", unknown, {}, {{"CLPC_TARGET", "nvidia:sm_61"}}), Succeeds());
  EXPECT_THAT(read("out"), HasSubstr(".target sm_61"));
  ASSERT_THAT(offline("binary", device("gfx906:xnack-", "2.0")), Succeeds());
  EXPECT_THAT(read("out"), AllOf(StartsWith("\177ELF"), HasSubstr("gfx906:xnack-")));
}

TEST_F(Offline, SpirvHasTheHighestVersionAndTheDevicesMacros) {
  const std::string info =
      "\xEF\xBB\xBF"
      "CL_DEVICE_ADDRESS_BITS=32\r\nCL_DEVICE_VERSION=\"OpenCL 3.1 \"\r\n"
      "CL_DEVICE_IL_VERSION=\"SPIR-V_1.0 SPIR-V_1.2 SPIR-V_1.6\"\r\n"
      "CL_DEVICE_IMAGE_SUPPORT=0\r\nCL_DEVICE_EXTENSIONS=\"cl_khr_fp16\"";
  // All options as one word, as Khronos' script for folders gives them.
  ASSERT_THAT(offline("spir-v", info, {"-cl-std=CL3.1 -D SIZE=4"}, {}, R"(
      #if defined(cl_khr_fp64) || !defined(cl_khr_fp16) || defined(__IMAGE_SUPPORT__)
      #error extensions
      #elif __OPENCL_VERSION__ != 310 || __OPENCL_C_VERSION__ != CL_VERSION_3_1 || CL_VERSION_3_1 != 310
      #error versions
      #endif
      kernel void k(global int* out) { int fits[sizeof(size_t) == SIZE ? 1 : -1]; *out = bit_reverse(*out); })"),
              SucceedsSilently());
  EXPECT_EQ(read("out").substr(0, 8), std::string("\x03\x02\x23\x07\0\x02\x01\0", 8));
}

TEST_F(Offline, MistakesNameTheirCauseAndLeaveTheOldOutput) {
  const std::string good = device("CPU", "3.0", "CL_DEVICE_IL_VERSION=\"SPIR-V_1.0\"\n");
  write("out", "earlier");
  EXPECT_THAT(offline("spir-v", device("CPU", "1.2")), FailsWith(2, "'CPU' takes no SPIR-V"));
  EXPECT_THAT(offline("spir-v", ""), FailsWith(2, "CL_DEVICE_ADDRESS_BITS must be 32 or 64"));
  EXPECT_THAT(offline("spir-v", device("CPU", "three")), FailsWith(2, "CL_DEVICE_VERSION must be"));
  EXPECT_THAT(offline("spir-v", good + "words"), FailsWith(2, "'words' is not KEY=VALUE"));
  EXPECT_THAT(offline("text", good), FailsWith(2, "--mode"));
  EXPECT_THAT(offline("spir-v", good, {"-fast"}), FailsWith(2, "unknown build option '-fast'"));
  EXPECT_THAT(offline("binary", good, {}, {{"CLPC_TARGET", "spirv"}}), FailsWith(2, "CLPC_TARGET"));
  EXPECT_THAT(offline("spir-v", good, {}, {}, "kernel void k() { x; }"),
              FailsWith(1, "k.cl:1:19: error"));
  EXPECT_EQ(read("out"), "earlier");
}

}  // namespace
}  // namespace clpc::test

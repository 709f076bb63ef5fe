// An image is used only where the device would have taken the same branches.
#include "support/on_device.hpp"

namespace clpc::test {
namespace {

class Assumptions : public ImageTest {
 protected:
  /// What the kernel writes from the image under test if the condition holds, or else the reason
  /// for which the image is passed over.
  std::string outcome(const std::string& condition, const std::string& then = "*out = 1;") const {
    std::vector<int> values;
    const std::string error = error_of([&] {
      values = results("kernel void k(global int* out) {\n*out = 2;\n#if " + condition + "\n" +
                           then + "\n#endif\n}",
                       1);
    });
    return error.empty() ? std::to_string(values[0]) : error;
  }
};

TEST_P(Assumptions, OnExtensionsAreComparedWithTheDevices) {
  EXPECT_EQ(outcome("defined(cl_khr_fp64)"), "1");
  EXPECT_EQ(outcome("cl_amd_media_ops"), "2");
  EXPECT_THAT(outcome("cl_intel_subgroups"), HasSubstr("it assumed no cl_intel_subgroups"));
  EXPECT_EQ(outcome("defined(cl_intel_subgroups)", "#pragma OPENCL EXTENSION all : disable"), "2");
}

TEST_P(Assumptions, OnTheVersionHoldForAllThatTakeTheSameBranch) {
  EXPECT_EQ(outcome("__OPENCL_VERSION__ >= 200"), "1");
  EXPECT_EQ(outcome("__OPENCL_VERSION__ < 200"), "2");
  EXPECT_THAT(clpc({"inspect", "test.clpb"}).out,
              HasSubstr("opencl_version: 200 210 220 300 310\n"));
}

TEST_P(Assumptions, OnOtherMacrosAreTriedInTheDriversCompiler) {
  EXPECT_EQ(outcome("defined(__AMDGCN__)"), "2");
  EXPECT_THAT(outcome("defined(__SPIR__) || defined(POCL_DEVICE_ADDRESS_BITS)"),
              HasSubstr("does not hold in the device's compiler"));
}

constexpr const char* size_of_struct = R"(
struct S { char c; long l; };
kernel void k(global int* out) { *out = sizeof(struct S); })";

TEST_P(Assumptions, AVendorsDefinitionCountsInAPragmaAndInASystemHeader) {
  const Words options{"-DN=4", "--vendor-define=intel:N=1", "--vendor-define=pocl:N=1"};
  write("own.h", "#pragma GCC system_header\nint n(void) { return N; }");
  EXPECT_EQ(results(std::string{"#pragma pack(N)"} + size_of_struct, 1, options)[0], 9);
  EXPECT_EQ(results(std::string{"_Pragma(\"pack(N)\")"} + size_of_struct, 1, options)[0], 9);
  EXPECT_EQ(
      results("#include \"own.h\"\nkernel void k(global int* p) { *p = n(); }", 1, options)[0], 1);
}

TEST_P(Assumptions, AreRecordedWhereverTheyChangeTheCode) {
  write("own.h",
        "#pragma GCC system_header\n#ifdef cl_khr_fp16\n#define N 1\n#else\n#define N 2\n#endif");
  const std::string either = "#ifdef cl_khr_fp16\n#define N 1\n#else\n#define N 2\n#endif\n";
  const std::string loop = "\nfor (int i = 0; i < 8; ++i) p[i] *= 3; }";
  for (const std::string& source :
       {either + "#pragma pack(N)" + size_of_struct,
        either + "kernel void k(global int* p) {\n#pragma unroll N" + loop,
        std::string{"#include \"own.h\"\nkernel void k(global int* p) { *p = N; }"},
        std::string{"#ifdef cl_khr_fp16\n#pragma OPENCL FP_CONTRACT \\\nOFF\n#else\n"
                    "#pragma OPENCL FP_CONTRACT \\\nON\n#endif\n"
                    "kernel void k(global float* p) { *p = p[1] * p[2] + p[3]; }"},
        std::string{"kernel void k(global int* p) {\n#ifdef HALF_MAX\n*p = 1;\n#endif\n}"}}) {
    compile(source);
    EXPECT_THAT(clpc({"inspect", "test.clpb"}).out, HasSubstr("defined: cl_khr_fp16")) << source;
  }
}

ON_IMAGES(Assumptions, "spirv:1.4");

}  // namespace
}  // namespace clpc::test

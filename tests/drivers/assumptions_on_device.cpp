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

ON_IMAGES(Assumptions, "spirv:1.4");

}  // namespace
}  // namespace clpc::test

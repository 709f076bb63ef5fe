// What the CPUs' drivers are given in place of a bundle's SPIR-V.
#include "runtime/loading/contractions.hpp"

#include "clpc/error.hpp"
#include "support/workspace.hpp"

namespace clpc::test {
namespace {

using testing::AllOf;

class Contractions : public CommandTest {
 protected:
  std::string module_of(const std::string& source, const std::string& version = "1.4") const {
    write("k.cl", source);
    EXPECT_THAT(clpc({"k.cl", "-g", "-t", "spirv:" + version, "-o", "k.spv"}), SucceedsSilently());
    return read("k.spv");
  }

  static std::string given_to(const std::string& module, const std::string& platform,
                              const std::string& type) {
    devices::Description device;
    device.platform_name = platform;
    device.type = type;
    return detail::with_contractions(module, device);
  }

  const std::string pocl = "Portable Computing Language";
  /// It reads no id, so its module does not declare linkage. `own` has the intrinsic's type.
  const std::string products = R"(
    float own(float a, float b, float c) { return a * b - c; }
    kernel void k(global float* f, global double3* d) {
      *f = own(f[1], f[2], f[3]) * f[4] + 1;
      *d = d[1] * d[2] + d[3];
    })";
};

TEST_F(Contractions, BecomeCallsInAModuleThatIsStillValid) {
  for (const std::string version : {"1.0", "1.4"}) {
    write("given.spv", given_to(module_of(products, version), pocl, "cpu"));
    EXPECT_THAT(run({"spirv-val", "--target-env", "spv" + version, "given.spv"}),
                SucceedsSilently());
    EXPECT_THAT(run({"spirv-dis", "given.spv"}).out,
                AllOf(HasSubstr("\"spirv.llvm_fmuladd_f32\" Export"),
                      HasSubstr("\"spirv.llvm_fmuladd_v3f64\" Export")));
  }
}

TEST_F(Contractions, StayAsTheyAreForOtherDriversAndForGpus) {
  const std::string module = module_of(products);
  EXPECT_NE(given_to(module, "Intel(R) OpenCL", "cpu"), module);
  EXPECT_EQ(given_to(module, "Intel(R) OpenCL Graphics", "gpu"), module);
  EXPECT_EQ(given_to(module, pocl, "gpu"), module);
  EXPECT_EQ(given_to(module, "rusticl", "cpu"), module);
}

TEST_F(Contractions, AreNotTheCallsOfMadThatAKernelMakes) {
  const std::string module =
      module_of("kernel void k(global float* p) { *p = mad(p[1], p[2], p[3]); }");
  EXPECT_EQ(given_to(module, pocl, "cpu"), module);
}

TEST_F(Contractions, AModuleThatIsCutShortIsRefused) {
  // The header has 20 bytes, and the first instruction 8.
  EXPECT_THROW(given_to(module_of(products).substr(0, 24), pocl, "cpu"), Error);
}

}  // namespace
}  // namespace clpc::test

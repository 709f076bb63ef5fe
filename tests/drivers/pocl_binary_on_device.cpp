// PoCL compiles from a binary's bitcode for an undeclared local size, and clpc has trimmed that.
#include <cmath>

#include "support/on_device.hpp"

namespace clpc::test {
namespace {

using testing::Not;

class PoclBinary : public DeviceTest {};

TEST_F(PoclBinary, KeepsTheTablesThatItsKernelsUse) {
  const Bundle bundle = compile(R"(
    constant double own_table[] = {1, 20, 300};
    kernel void k(global double* values) {
      const size_t i = get_global_id(0);
      values[i] = own_table[i % 3] + sin(values[i] * 1e10) + log(values[i]) + cbrt(values[i]);
    })",
                                {"-t", "native"});
  const std::vector<double> inputs{0.3, 1.5, 2, 7, 100, 1e4};
  Buffer<double> values{queue, inputs};
  AnyProgram{bundle, queue, Options{}.image("native")}.run("k", Range{6}.local(3), values);
  const std::vector<double> results = values.read(queue);
  const double own_table[] = {1, 20, 300};
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const double x = inputs[i];
    EXPECT_NEAR(results[i], own_table[i % 3] + std::sin(x * 1e10) + std::log(x) + std::cbrt(x),
                1e-9);
  }
  if (Driver::current().name.rfind("pocl", 0) == 0) {
    ASSERT_THAT(clpc({"test.clpb", "-t", "native", "-o", "test.bin"}), Succeeds());
    EXPECT_THAT(read("test.bin"),
                testing::AllOf(HasSubstr("PIBITS_TBL"), Not(HasSubstr("COSH_TBL"))));
  }
}

}  // namespace
}  // namespace clpc::test

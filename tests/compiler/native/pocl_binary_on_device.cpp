// PoCL compiles from a binary's bitcode for an undeclared local size, and clpc has trimmed that.
#include <cmath>
#include <filesystem>
#include <random>
#include <set>

#include "base/text.hpp"
#include "base/this_process.hpp"
#include "support/on_device.hpp"

namespace clpc::test {
namespace {

using testing::ElementsAre;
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
  const AnyProgram program{bundle, queue, Options{}.image("native")};
  // Only a second launch compiles.
  program.run("k", Range{6}.local(3), Buffer<double>{queue, inputs});
  program.run("k", Range{6}.local(3), values);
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

/// The local sizes, as PoCL names them, that its cache has a kernel's code for.
std::set<std::string> sizes_in_cache(const std::string& kernel) {
  std::set<std::string> sizes;
  std::error_code ignored;
  for (std::filesystem::recursive_directory_iterator
           file{base::environment("POCL_CACHE_DIR"), ignored},
       end;
       file != end; file.increment(ignored)) {
    if (file->path().filename() == kernel + ".so") {
      sizes.insert(file->path().parent_path().filename());
    }
  }
  return sizes;
}

TEST_F(PoclBinary, AnUndeclaredSizeIsCompiledAtItsLaunch) {
  // A name that no earlier run has left in PoCL's cache.
  const std::string name = "turn_" + std::to_string(std::random_device{}());
  const Bundle bundle = compile(
      "kernel void before(global int* out) { *out = -1; }\n"
      "kernel void " +
          name + R"((global int* values, local int* tile, int add) {
        const size_t i = get_local_id(0);
        tile[i] = values[get_global_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        values[get_global_id(0)] = tile[(i + 1) % get_local_size(0)] + add;
      })",
      {"-t", "native", "--local-size", name + "=2"});
  const AnyProgram program{bundle, queue, Options{}.image("native")};
  const Buffer<int> values{queue, std::vector{0, 1, 2, 3, 4, 5}};
  const bool is_pocl = Driver::current().name.rfind("pocl", 0) == 0;
  const auto has_size_three = testing::Contains(testing::StartsWith("3-1-1"));

  program.run(name, Range{6}.local(3), values, Local<int>{3}, 10);
  EXPECT_THAT(values.read(queue), ElementsAre(11, 12, 10, 14, 15, 13));
  EXPECT_EQ(testing::Value(sizes_in_cache(name), has_size_three), is_pocl);
}

}  // namespace
}  // namespace clpc::test

#include "base/this_process.hpp"
#include "compiler/random/comparison.hpp"
#include "compiler/random/generator.hpp"
#include "compiler/random/macro_programs.hpp"
#include "support/on_device.hpp"

namespace clpc::test {
namespace {

class RandomPrograms : public DeviceTest, public testing::WithParamInterface<Words> {};

TEST_P(RandomPrograms, GiveTheSourcesValuesFromEveryImage) {
  const Driver& driver = Driver::current();
  const std::string given = base::environment("CLPC_TEST_SEED");
  const unsigned first = given.empty() ? 1 : std::stoul(given);
  for (unsigned seed = first; seed < first + (driver.name == "intel" || driver.is_gpu ? 16 : 2);
       ++seed) {
    const bool has_generic = driver.takes_spirv && seed % 2 == 0;
    const Bundle bundle = compile(random::generate(seed, has_generic),
                                  {"-w", has_generic ? "-cl-std=CL3.0" : "-cl-std=CL1.2", "-t",
                                   driver.is_gpu        ? CLPC_TEST_NVIDIA
                                   : driver.takes_spirv ? "spirv"
                                                        : "native"});
    const random::Verdict verdict = random::compare_with_source(bundle, queue, GetParam());
    EXPECT_EQ(verdict.wrong.size() + verdict.passed_over.size(), 0) << "seed " << seed;
  }
}

class RandomMacros : public ImageTest {};

TEST_P(RandomMacros, NeverGiveAnImageOtherValuesThanTheSource) {
  const std::string given = base::environment("CLPC_TEST_SEED");
  const unsigned first = given.empty() ? 1 : std::stoul(given);
  unsigned compared = 0;
  // PoCL takes many times as long over each.
  for (unsigned seed = first; seed < first + (Driver::current().name == "intel" ? 40 : 6); ++seed) {
    const random::MacroProgram program = random::generate_with_macros(seed);
    for (const auto& [name, text] : program.headers) {
      write(name, text);
    }
    Words options = random::macro_options;
    options.push_back("-t" + target());
    const random::Verdict verdict =
        random::compare_with_source(compile(program.source, options), queue, {GetParam()});
    EXPECT_THAT(verdict.wrong, testing::IsEmpty()) << "seed " << seed;
    compared += verdict.passed_over.empty() ? 1 : 0;
  }
  EXPECT_GT(compared, 1);
}

ON_IMAGES(RandomMacros, "spirv:1.4");

/// Oclgrind takes no pointers in a constant's initialiser, even from source.
std::vector<Words> images_to_compare() {
  const Driver& driver = Driver::current();
  if (driver.name == "oclgrind") {
    return {};
  }
  return {driver.takes_spirv ? Words{"spirv:1.4", "spirv:1.0"}
                             : Words{driver.is_gpu ? "nvidia" : "native"}};
}

GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(RandomPrograms);
INSTANTIATE_TEST_SUITE_P(, RandomPrograms, testing::ValuesIn(images_to_compare()));

}  // namespace
}  // namespace clpc::test

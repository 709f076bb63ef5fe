#include "base/text.hpp"
#include "random/comparison.hpp"
#include "random/generator.hpp"
#include "support/on_device.hpp"

namespace clpc::test {
namespace {

class RandomPrograms : public DeviceTest {};

TEST_F(RandomPrograms, GiveTheSourcesValuesFromEveryImage) {
  const Driver& driver = Driver::current();
  const std::string given = base::environment("CLPC_TEST_SEED");
  const unsigned first = given.empty() ? 1 : std::stoul(given);
  const Words images = driver.takes_spirv ? Words{"spirv:1.4", "spirv:1.0"}
                                          : Words{driver.is_gpu ? "nvidia" : "native"};
  for (unsigned seed = first; seed < first + (driver.name == "intel" || driver.is_gpu ? 16 : 2);
       ++seed) {
    const bool has_generic = driver.takes_spirv && seed % 2 == 0;
    const Bundle bundle = compile(random::generate(seed, has_generic),
                                  {"-w", has_generic ? "-cl-std=CL3.0" : "-cl-std=CL1.2", "-t",
                                   driver.is_gpu        ? CLPC_TEST_NVIDIA
                                   : driver.takes_spirv ? "spirv"
                                                        : "native"});
    EXPECT_THAT(random::compare_with_source(bundle, queue, images).wrong, testing::IsEmpty())
        << "seed " << seed;
  }
}

}  // namespace
}  // namespace clpc::test

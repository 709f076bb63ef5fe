// Host code that lists variants, asks which fit, and chooses by type.
#include "sized.hpp"
#include "support/on_device.hpp"

namespace clpc::test {
namespace {

namespace sized = kernels::sized;

using HostsVariants = DeviceTest;

TEST_F(HostsVariants, AreChosenByType) {
  const sized::Program by_default{queue};
  static_assert(std::is_same_v<decltype(by_default), const sized::Program<float>>);
  Buffer<sized::Box> floats{queue, 1};
  by_default.halve(queue, 1, floats, 5);
  EXPECT_EQ(floats.read(queue)[0].value, 2.5F);

  const sized::Program<int> whole{queue};
  Buffer<sized::T_int::Box> integers{queue, 1};
  whole.halve(queue, 1, integers, 5);
  EXPECT_EQ(integers.read(queue)[0].value, 2);
  EXPECT_EQ(whole.variant().name(), "T=int COUNT=4");
}

TEST_F(HostsVariants, SayWhetherTheyFit) {
  const Device device = queue.device();
  const std::vector<Variant> all = sized::bundle().variants();
  ASSERT_EQ(all.size(), 6U);
  EXPECT_EQ(all[3].value("T") + all[3].value("COUNT") + all[3].value("OTHER"), "int100000000");
  EXPECT_TRUE(all[2].fits(device));
  EXPECT_EQ((Program{sized::bundle(), queue, all[2].options()}.variant().name()), "T=int COUNT=4");
  EXPECT_THAT(all[3].obstacle(device), HasSubstr("it needs 400000000 bytes of local memory"));
  EXPECT_TRUE(sized::Program<int>::fits(device));
  EXPECT_FALSE(sized::Program<int>::fits(device, Options{}.define("COUNT", 100000000)));

  EXPECT_EQ(sized::Program<half>::fits(device), device.has_extension("cl_khr_fp16"));
  if (!defines_fp16() && !Driver::current().is_gpu) {
    EXPECT_EQ(error_of([&] { const sized::Program<half> absent{queue}; }),
              "cannot load the program 'sized' on '" + device.name() +
                  "': it needs cl_khr_fp16, which the device lacks");
  }
}

}  // namespace
}  // namespace clpc::test

#include "devices/selector.hpp"

#include "support/on_device.hpp"

namespace clpc::test {
namespace {

using devices::Selector;

devices::Description device(const Words& texts, std::uint64_t compute_units,
                            bool available = true) {
  devices::Description result;
  auto text = texts.begin();
  for (std::string* field : {&result.position, &result.type, &result.name, &result.vendor,
                             &result.platform_name, &result.platform_vendor}) {
    *field = *text++;
  }
  result.compute_units = compute_units;
  result.available = available;
  return result;
}

const std::vector<devices::Description> installed = {
    device(
        {"0:0", "cpu", "Ryzen", "AuthenticAMD", "Portable Computing Language", "The pocl project"},
        64),
    device({"1:0", "gpu", "gfx1030", "Advanced Micro Devices, Inc.",
            "Accelerated Parallel Processing", ""},
           40),
    device({"2:0", "gpu", "GeForce", "NVIDIA Corporation", "NVIDIA CUDA", "NVIDIA Corporation"},
           48),
    device({"2:1", "gpu", "GeForce", "NVIDIA Corporation", "NVIDIA CUDA", "NVIDIA Corporation"},
           48),
    device({"2:2", "gpu", "Unplugged", "NVIDIA Corporation", "NVIDIA CUDA", "NVIDIA Corporation"},
           99, false),
    device({"3:0", "cpu gpu accelerator", "Simulator", "Oclgrind", "Oclgrind", "Oclgrind"}, 1),
};

TEST(Selector, RanksWhatMatches) {
  const std::map<std::string, std::vector<std::size_t>> expected = {
      {"", {2, 3, 1, 0, 5}},  {"gpu", {2, 3, 1, 5}},
      {"CPU", {0, 5}},        {"accelerator", {5}},
      {"2:1", {3}},           {"2:2", {}},
      {"vendor=amd", {1, 0}}, {"gpu+vendor=AMD", {1}},
      {"name=amd", {}},       {"platform=pocl", {0}},
      {"cuda", {2, 3}},       {" gfx + gpu ", {1}},
      {"micro devices", {1}},
  };
  for (const auto& [text, ranked] : expected) {
    EXPECT_EQ(Selector{text}.rank(installed), ranked) << text;
  }
}

TEST(Selector, ExplainsWhatIsWrong) {
  EXPECT_THAT(error_of([] { Selector{"gpu+maker=amd"}; }),
              HasSubstr("'maker=amd' in the device selector"));
  EXPECT_THAT(error_of([] { Selector{"vendor="}; }), HasSubstr("is not valid"));
  EXPECT_THAT(error_of([] { Selector{"vendor=arm"}.require(installed); }),
              HasSubstr("1:0  gfx1030"));
}

}  // namespace
}  // namespace clpc::test

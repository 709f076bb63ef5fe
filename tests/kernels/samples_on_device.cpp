// The samples, built as a project of their own against an installed clpc, from every image.
#include <filesystem>

#include "support/on_device.hpp"

namespace clpc::test {
namespace {

std::size_t count_libraries(const std::string& folder) {
  std::size_t count = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator{folder}) {
    count += entry.path().extension() == ".so" ? 1 : 0;
  }
  return count;
}

class Samples : public CommandTest, public testing::WithParamInterface<std::string> {
 protected:
  test::Run run_sample(const std::string& name, Variables variables = {},
                       const std::string& argument = {}) const {
    variables["CLPC_IMAGE"] = GetParam();
    Words command{built("tests/samples/" + name), argument};
    command.resize(argument.empty() ? 1 : 2);
    return run(command, variables);
  }
};

TEST_P(Samples, CheckTheirResults) {
  for (const char* name : {"square", "matmul", "reduce", "blur"}) {
    const test::Run result = run_sample(name);
    EXPECT_THAT(result, Succeeds()) << name;
    EXPECT_THAT(result.out, HasSubstr("right, from " + GetParam())) << name;
  }
  EXPECT_EQ(read("blur.ppm").size(), std::string{"P6\n120 72\n255\n"}.size() + 120 * 72 * 3);
}

TEST_P(Samples, HelloGreetsFromTheVendorsDevice) {
  const test::Run result = run_sample("hello", {}, Device::select().vendor());
  EXPECT_THAT(result, Succeeds());
  for (const char* id : {"0\n", "1\n", "2\n", "3\n"}) {
    EXPECT_THAT(result.out, HasSubstr(std::string{"Hello from work-item "} + id));
  }
  EXPECT_THAT(run_sample("hello", {}, "nobody").err,
              HasSubstr("no OpenCL device matches 'vendor=nobody'"));
}

ON_IMAGES(Samples, "");

class FirstLaunchOnPocl : public Samples {};

/// PoCL's binary is an archive of one library for each form of each kernel, which it unpacks into
/// its cache. A launch that compiles adds another.
TEST_P(FirstLaunchOnPocl, CompilesNothing) {
  const std::pair<std::string, std::string> samples[] = {{"matmul", "multiply=16x16"},
                                                         {"reduce", "sum=64"}};
  for (const auto& [name, size] : samples) {
    const std::string source = checked_in("kernels/" + name + "/" + name + ".cl");
    const Words declared = name == "reduce" ? Words{"--local-size", size} : Words{};
    Words command{source, "-t", "native", "-o", "k.clpb"};
    command.insert(command.end(), declared.begin(), declared.end());
    ASSERT_THAT(clpc(command), Succeeds());
    ASSERT_THAT(clpc_device({"load", "k.clpb"}, {{"POCL_CACHE_DIR", path(name + " loaded")}}),
                Succeeds());
    ASSERT_THAT(run_sample(name, {{"POCL_CACHE_DIR", path(name + " run")}}), Succeeds());
    EXPECT_GT(count_libraries(path(name + " loaded")), 1);
    EXPECT_EQ(count_libraries(path(name + " run")), count_libraries(path(name + " loaded")))
        << name;
  }
}

ON_IMAGES(FirstLaunchOnPocl, Driver::current().name.rfind("pocl", 0) == 0 ? "native" : "none");

}  // namespace
}  // namespace clpc::test

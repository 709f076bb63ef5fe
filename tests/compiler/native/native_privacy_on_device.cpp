// A native image says nothing of the machine that it was built on.
#include <filesystem>

#include "support/on_device.hpp"

namespace clpc::test {
namespace {

class NativePrivacy : public DeviceTest {};

TEST_F(NativePrivacy, ABundleHasNeitherFoldersNorTheValuesOfVariables) {
  std::filesystem::create_directory(path("private_folder"));
  Variables variables{{"TMPDIR", path("private_folder")},
                      {"POCL_EXTRA_BUILD_FLAGS", "-g -DKEY=private_value"},
                      {"OCLGRIND_BUILD_OPTIONS", "-DKEY=private_value"},
                      {"CL_CONFIG_UNUSED", "private_value"}};
  compile(fill_kernel, {"-t", "native", "--no-source", "--no-compress"}, variables);
  const std::string bytes = read("test.clpb");
  const std::string workspace = std::filesystem::path{path("file")}.parent_path().filename();
  for (const std::string& secret : Words{"private_folder", "private_value", workspace}) {
    EXPECT_EQ(bytes.find(secret), std::string::npos) << secret;
  }

  EXPECT_THAT(clpc_device({"load", "test.clpb"}, variables), Succeeds());
  if (Driver::current().name != "nvidia") {
    for (const char* name :
         {"POCL_EXTRA_BUILD_FLAGS", "OCLGRIND_BUILD_OPTIONS", "CL_CONFIG_UNUSED"}) {
      variables[name] = "-DKEY=other";
    }
    const test::Run other = clpc_device({"load", "test.clpb"}, variables);
    EXPECT_THAT(other.out + other.err, HasSubstr("variables as they were set when it was built"));
  }
}

TEST_F(NativePrivacy, AnotherProgramsVariablesChangeNothing) {
  compile(fill_kernel, {"-t", "native", "--no-source"});
  EXPECT_THAT(clpc_device({"load", "test.clpb"}, {{"NEO4J_HOME", "/db"}}), Succeeds());
}

}  // namespace
}  // namespace clpc::test

#include "runtime/opencl/api.hpp"
#include "support/workspace.hpp"

namespace clpc::test {
namespace {

TEST(Status, HasTheNameThatOpenclsHeaderGivesIt) {
#define EXPECT_NAMED(code) EXPECT_THAT(detail::status_text(code), testing::StartsWith(#code " ("))
  EXPECT_NAMED(CL_DEVICE_NOT_FOUND);
  EXPECT_NAMED(CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
  EXPECT_NAMED(CL_INVALID_VALUE);
  EXPECT_NAMED(CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_NAMED(CL_MAX_SIZE_RESTRICTION_EXCEEDED);
  for (const int code : {1, 0, -20, -29, -73, INT32_MIN}) {
    EXPECT_EQ(detail::status_text(code), "an unknown error (" + std::to_string(code) + ")");
  }
}

}  // namespace
}  // namespace clpc::test

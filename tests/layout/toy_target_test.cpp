#include "runtime/host/host.hpp"

namespace clpc::test {
namespace {

class ToyTarget : public HostTest {
 protected:
  test::Run with_toy(Words arguments) const {
    arguments.insert(arguments.begin(), built("tests/layout/clpc_with_toy"));
    return run(arguments);
  }

  const std::string source = checked_in("tests/runtime/host/put.cl");
};

TEST_F(ToyTarget, RunsWhereItFitsAndNowhereElse) {
  REQUIRE_DRIVER("oclgrind");
  ASSERT_THAT(with_toy({source, "-t", "toy:Oclgrind", "-o", "put.clpb"}), SucceedsSilently());
  EXPECT_EQ(host({"load", "put.clpb", ""}, Driver::named("oclgrind").alone()).out,
            "toy:Oclgrind 42\n");
  EXPECT_EQ(host({"load", "put.clpb", ""}).out, "source 7\n");
}

TEST_F(ToyTarget, IsListedAndHasItsOwnKindOfFile) {
  EXPECT_THAT(with_toy({"targets"}).out, HasSubstr("toy:PLATFORM        a toy"));
  EXPECT_THAT(with_toy({source, "-o", "put.toy"}), FailsWith(2, "name it with -t toy:PLATFORM"));
  ASSERT_THAT(with_toy({source, "-t", "toy:any", "-o", "put.toy"}), SucceedsSilently());
  EXPECT_THAT(read("put.toy"), testing::StartsWith("#define FACTOR 6\n"));
}

}  // namespace
}  // namespace clpc::test

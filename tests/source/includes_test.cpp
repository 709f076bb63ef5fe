#include <filesystem>

#include "support/workspace.hpp"

namespace clpc::test {
namespace {

class RandomIncludes : public CommandTest {
 protected:
  test::Run trees(const std::string& first, const std::string& count,
                  const Variables& variables = {}) const {
    return run({built("tests/source/random_includes"), first, count}, variables);
  }

  /// Tests a clpc with a fault: a script that runs these lines first.
  test::Run trees_with_fault(const std::string& first, const std::string& count,
                             const std::string& lines) const {
    write("faulty", "#!/bin/sh\n" + lines + "\nexec '" + built("bin/clpc") + "' \"$@\"\n");
    std::filesystem::permissions(path("faulty"), std::filesystem::perms::owner_all);
    return trees(first, count, {{"CLPC_TEST_COMPILER", path("faulty")}});
  }
};

TEST_F(RandomIncludes, ImagesGiveTheTokensOfTheFilesAndTheCacheIsNeverStale) {
  EXPECT_THAT(trees("0", "250"), SucceedsSilently());
}

TEST_F(RandomIncludes, AWrongImageIsFound) {
  EXPECT_THAT(trees_with_fault("1", "1", "set -- \"$@\" -Dvalue=other").out,
              HasSubstr("seed 1: image differs"));
}

TEST_F(RandomIncludes, AStaleResultIsFound) {
  // Seed 0 lowers the local memory in a device's file.
  EXPECT_THAT(trees_with_fault("0", "1",
                               "case \"$*\" in *--no-cache) sed -i s/4096/1024/ lab.json;;\n"
                               "*) sed -i s/1024/4096/ lab.json;; esac")
                  .out,
              HasSubstr("seed 0: cache gives other messages"));
}

}  // namespace
}  // namespace clpc::test

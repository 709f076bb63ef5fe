// The tarball of scripts/release, which "scripts/test slow" makes.
#pragma once

#include <sys/utsname.h>

#include "consumers/consumer.hpp"

namespace clpc::test {

class ReleaseTest : public ConsumerTest {
 protected:
  /// Unpacks it, and names its top folder `clpc`.
  void SetUp() override {
    const Words tarballs =
        process::matching_paths(built("tests/release"), "/clpc-*-" + processor() + ".tar.xz");
    if (tarballs.empty()) {
      GTEST_SKIP() << "SKIPPED: there is no release: run scripts/test slow with micromamba on PATH";
    }
    ASSERT_THAT(run({"tar", "xf", tarballs.back()}), Succeeds());
    const Words folders = process::matching_paths(path("."), "/*");
    ASSERT_THAT(folders, testing::ElementsAre(testing::ContainsRegex("/clpc-[0-9.]+-linux-")));
    std::filesystem::rename(folders[0], path("clpc"));
  }

  virtual std::string processor() const {
    utsname machine{};
    uname(&machine);
    return machine.machine;
  }

  /// Where Debian has LLVM and the libraries for GPUs.
  static Words system_toolchain() {
    Words folders{"/usr/lib/llvm-22", "/usr/lib/clc"};
    for (const std::string& each : process::matching_paths("/usr/lib", "/*/amdgcn")) {
      folders.push_back(each);
    }
    return folders;
  }
};

}  // namespace clpc::test

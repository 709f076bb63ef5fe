// The real drivers that the tests run on.
#pragma once

#include <string>

#include "support/workspace.hpp"

namespace clpc::test {

struct Driver {
  std::string name;
  bool takes_spirv = false;
  bool is_gpu = false;
  std::string how_to_install;

  /// `pocl`, `oclgrind`, `intel`, `pocl7` or `nvidia`.
  static const Driver& named(const std::string& name);
  /// The one that this run of the driver tests is on.
  static const Driver& current();

  /// Why it cannot be tested here; empty if it can.
  std::string missing() const;
  /// Variables with which a program sees only this driver.
  Variables alone() const;
  /// The names of all images that it takes.
  Words images() const;
};

/// Skips the test, with the reason, if the driver is not installed.
#define REQUIRE_DRIVER(name)                                                             \
  if (const std::string why = clpc::test::Driver::named(name).missing(); !why.empty()) { \
    GTEST_SKIP() << "SKIPPED: " << why;                                                  \
  }

/// Hides ptxas and libdevice from clpc.
inline const Variables without_cuda{{"PATH", "/nowhere"}, {"CUDA_PATH", ""}};

}  // namespace clpc::test

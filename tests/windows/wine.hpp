// Running Windows programs under Wine, whose OpenCL.dll passes each call on to this machine's
// driver.
#pragma once

#include "base/files.hpp"
#include "consumers/consumer.hpp"

namespace clpc::test {

/// The folder that scripts/release-windows made. Empty if there is none.
inline std::string windows_release() {
  const auto found = process::matching_paths(built("tests/release-windows"), "/clpc-*_64");
  return found.empty() ? "" : found.back();
}

/// All tests share one Windows, since making it takes long. Without the override, Wine would prefer
/// its own OpenCL.dll to one that Windows would take.
inline Variables wine_variables() {
  return {{"HOME", built("tests")},
          {"WINEPREFIX", built("tests/wine")},
          {"WINEDEBUG", "-all"},
          {"WINEDLLOVERRIDES", "opencl=n,b;mscoree=;mshtml=;winemenubuilder.exe="},
          {"DISPLAY", ""},
          {"LC_ALL", "C.UTF-8"}};
}

/// The first run makes that Windows, and a program that starts meanwhile can fail.
inline Run start_windows(const Workspace& workspace) {
  const base::FolderLock lock{built("tests")};
  return workspace.run({"wine", "cmd", "/c", "exit"}, wine_variables());
}

#define REQUIRE_WINDOWS()                                                              \
  REQUIRE_PROGRAM("x86_64-w64-mingw32-g++-posix", "g++-mingw-w64-x86-64-posix");       \
  REQUIRE_PROGRAM("wine", "wine and wine64");                                          \
  if (clpc::test::windows_release().empty()) {                                         \
    GTEST_SKIP() << "SKIPPED: there is no release for Windows: run scripts/test slow"; \
  }                                                                                    \
  ASSERT_THAT(start_windows(*this), Succeeds())

}  // namespace clpc::test

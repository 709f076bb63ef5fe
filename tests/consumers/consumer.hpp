// Building the projects of this folder as their users would.
#pragma once

#include <filesystem>

#include "base/process/child.hpp"
#include "base/process/installed.hpp"
#include "support/workspace.hpp"

namespace clpc::test {

/// Skips the test, with the reason, if the program is not on `PATH`.
#define REQUIRE_PROGRAM(name, package)                                \
  if (clpc::process::find_program(name).empty()) {                    \
    GTEST_SKIP() << "SKIPPED: " name " is missing: install " package; \
  }

MATCHER_P(Prints, text, "") {
  return arg.status == 0 && arg.out == text;
}

class ConsumerTest : public CommandTest {
 protected:
  /// Where the project and its build folder are.
  static inline const std::string project = "my projé";
  static inline const std::string build = project + "/build";
  static inline const Variables native_only{{"CLPC_IMAGE", "native"}};
  static inline const std::string native_result = "native:binary: 30 36 42 48";

  void copy_project(const std::string& name) const {
    for (const std::string& folder : {name, std::string{"sources"}}) {
      std::filesystem::copy(checked_in("tests/consumers/" + folder), path(project));
    }
  }

  /// Installs clpc, and then moves it to `prefix`.
  void install(const std::string& prefix) const {
    ASSERT_THAT(run({"cmake", "--install", built(""), "--prefix", path("first")}), Succeeds());
    std::filesystem::rename(path("first"), path(prefix));
  }

  /// The result of the first step that fails, or of the build.
  test::Run configure_and_build(Words settings, const Variables& variables = {}) const {
    settings.insert(settings.begin(), {"cmake", "-S", project, "-B", build, "-G", "Ninja"});
    const test::Run result = run(settings, variables);
    return result.status != 0
               ? result
               : run({"cmake", "--build", build, "--target", "app", "-j", "2"}, variables);
  }

  /// Settings with which any search for LLVM, or for the programs' other libraries, is an error.
  static Words without_llvm(Words settings) {
    for (const char* package : {"LLVM", "CLI11", "nlohmann_json"}) {
      settings.push_back(std::string{"-DCMAKE_DISABLE_FIND_PACKAGE_"} + package + "=ON");
    }
    return settings;
  }
};

}  // namespace clpc::test

// Running Python and Java programs on generated launchers.
#pragma once

#include "base/text.hpp"
#include "consumers/consumer.hpp"
#include "support/drivers.hpp"

namespace clpc::test {

/// Debian's, which has its PyOpenCL.
inline const std::string python = "/usr/bin/python3";

/// Where the scripts install from conda-forge.
inline std::string extras() {
  return base::trimmed(base::read_file(built("tests/extras")));
}

inline std::string jdk() {
  return extras() + "/jdk/lib/jvm/bin";
}

#define REQUIRE_PYTHON()                                                               \
  if (run({python, "-c", "import pyopencl, pytest, mypy, venv, wheel"}).status != 0) { \
    GTEST_SKIP() << "SKIPPED: PyOpenCL or a tool is missing: run scripts/test slow";   \
  }

#define REQUIRE_JAVA()                                                                            \
  if (!std::filesystem::exists(jdk())) {                                                          \
    GTEST_SKIP() << "SKIPPED: the JDK is missing: run scripts/test slow with micromamba on PATH"; \
  }

class BindingsTest : public ConsumerTest {
 protected:
  /// Lays the package out as its wheel does, in the workspace.
  void copy_python_package() const {
    std::filesystem::copy(checked_in("bindings/python/clpc"), path("clpc"));
    std::filesystem::create_symlink(built("runtime/libclpc-c.so"), path("clpc/libclpc-c.so"));
  }

  test::Run javac(Words files) const {
    files.insert(files.begin(), {jdk() + "/javac", "-Xlint:all,-try", "-Werror", "-d", "classes",
                                 "-sourcepath", checked_in("bindings/java")});
    return run(files);
  }

  test::Run java(const std::string& main, const Variables& variables) const {
    return run({jdk() + "/java", "--enable-native-access=ALL-UNNAMED",
                "-Djava.library.path=" + built("runtime"), "-cp", "classes", main},
               variables);
  }

  /// Drivers from conda-forge need a newer libstdc++ than the one that PyOpenCL would load.
  static Variables with_its_cxx_library(const std::string& driver) {
    Variables variables = Driver::named(driver).alone();
    if (driver != "pocl") {
      variables["LD_PRELOAD"] = extras() + "/" + driver + "/lib/libstdc++.so.6";
    }
    return variables;
  }

  /// The programs that both languages' tests call.
  void generate(const std::string& extension) const {
    const std::string kernels = checked_in("tests/runtime/launch/kernels/");
    for (Words words : {Words{"Typed", kernels + "typed.cl"},
                        Words{"Pictures", checked_in("tests/bindings/pictures.cl")},
                        Words{"Names", checked_in("tests/bindings/names.cl")},
                        Words{"Sized", checked_in("tests/bindings/sized.cl"), "--variant",
                              "T=float,int", "--variant", "STEP=1,2"}}) {
      words[0] = "-o" + (extension == ".py" ? base::lower_case(words[0]) : words[0]) + extension;
      words.insert(words.end(), {"-t", "source", "-w"});
      ASSERT_THAT(clpc(words), Succeeds());
    }
  }
};

}  // namespace clpc::test

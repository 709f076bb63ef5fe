#include "bindings/languages.hpp"

namespace clpc::test {
namespace {

class Python : public BindingsTest {};

TEST_F(Python, LaunchersWorkOnPyOpenClsObjectsAndHaveStrictTypes) {
  REQUIRE_PYTHON();
  copy_python_package();
  generate(".py");
  std::filesystem::copy(checked_in("tests/bindings/launchers_test.py"), path(""));
  EXPECT_THAT(run({python, "-m", "pytest", "-q"}, Driver::named("pocl").alone()), Succeeds());

  // As for an installed package, whose own faults mypy does not report.
  write("wrong.py",
        "import typed\n\n\ndef f(program: typed.Program) -> None:\n"
        "    program.add_int(None, 1, None, 1.5)\n");
  const test::Run checked = run({python, "-m", "mypy", "--strict", "--follow-imports=silent",
                                 "typed.py", "pictures.py", "names.py", "sized.py", "wrong.py"});
  EXPECT_THAT(checked.out, testing::StartsWith("wrong.py:5: error: Argument 4"));
  EXPECT_THAT(checked.out, HasSubstr("in 1 file (checked 5 source files)"));
}

TEST_F(Python, TheWheelFromAGitUrlRunsTheSampleOnTwoDrivers) {
  REQUIRE_PYTHON();
  REQUIRE_DRIVER("pocl7");
  // A repository of the files as they are now. PyOpenCL and the tools are the system's.
  ASSERT_THAT(run({"sh", "-c",
                   R"(git init -q repository && export GIT_DIR=$PWD/repository/.git && cd "$0" &&
                      git --work-tree=. add . &&
                      git --work-tree=. -c user.name=test -c user.email=test@example.org commit -qm all)",
                   checked_in("")}),
              Succeeds());
  ASSERT_THAT(run({python, "-m", "venv", "--system-site-packages", "fresh"}), Succeeds());
  ASSERT_THAT(run({"fresh/bin/pip", "wheel", "--no-index", "--no-deps", "--no-build-isolation",
                   "--no-cache-dir", "git+file://" + path("repository")},
                  {{"CMAKE_BUILD_TYPE", "None"}}),
              Succeeds());
  const Words wheels = process::matching_paths(path("."), "/clpc-*-py3-none-linux_*.whl");
  ASSERT_EQ(wheels.size(), 1);
  ASSERT_THAT(run({"fresh/bin/pip", "install", "--no-index", wheels[0]}), Succeeds());
  std::filesystem::remove_all(path("repository"));

  // The manual's package, and its test.
  const std::string manual = base::read_file(checked_in("docs/python.md"));
  for (const std::string name : {"setup.py", "test_saxpy.py"}) {
    const std::size_t start = manual.find("# " + name);
    write(name == "setup.py" ? "source/" + name : name,
          manual.substr(start, manual.find("```", start) - start));
  }
  write("source/mypackage/__init__.py", "");
  std::filesystem::copy(checked_in("kernels/saxpy/saxpy.cl"), path("source/mypackage"));
  ASSERT_THAT(run({"fresh/bin/pip", "install", "--no-index", "--no-build-isolation", "./source"},
                  {{"PATH", built("bin") + ":/usr/bin"}}),
              Succeeds());
  EXPECT_THAT(
      run({"fresh/bin/python", "-m", "pytest", "test_saxpy.py"}, Driver::named("pocl").alone()).out,
      HasSubstr("3 passed"));

  std::filesystem::copy(checked_in("kernels/saxpy"), path(project));
  for (const char* driver : {"pocl", "pocl7"}) {
    for (const std::string image : {"native:binary", "source"}) {
      Variables variables = with_its_cxx_library(driver);
      variables["CLPC_IMAGE"] = image;
      EXPECT_THAT(run({"make", "-sC", project, "python", "PREFIX=" + built(""), "TARGETS=native",
                       "PYTHON=" + path("fresh/bin/python")},
                      variables),
                  Prints(image + ": [12.0, 24.0, 36.0, 48.0] 2.5 1\n"))
          << driver;
    }
    std::filesystem::remove(path(project + "/saxpy.py"));
  }
}

TEST_F(Python, CMakeBuildsModulesAndClassesWithNoCompilerForTheHost) {
  install("prefix");
  write(project + "/CMakeLists.txt", R"(
    cmake_minimum_required(VERSION 3.21)
    project(app LANGUAGES NONE)
    find_package(clpc REQUIRED)
    add_opencl_kernel(app LANGUAGE PYTHON SOURCES fast-sum.cl DEFINITIONS NAME=first)
    add_opencl_kernel(app LANGUAGE JAVA SOURCES fast-sum.cl NAMESPACE org.example
                      DEFINITIONS NAME=second PROFILES desktop))");
  write(project + "/fast-sum.cl", "#include \"type.h\"\nkernel void NAME(T value) {}\n");
  write(project + "/type.h", "#define T int\n");
  const Words settings{"-DCMAKE_PREFIX_PATH=" + path("prefix")};
  ASSERT_THAT(configure_and_build(settings), Succeeds());
  EXPECT_THAT(read(build + "/app.clpc/fast_sum.py"), HasSubstr("def first("));
  EXPECT_THAT(read(build + "/app.clpc/FastSum.java"), HasSubstr("package org.example;"));
  write(project + "/type.h", "#define T double\n");
  ASSERT_THAT(configure_and_build(settings), Succeeds());
  EXPECT_THAT(read(build + "/app.clpc/FastSum.java"), HasSubstr("double value"));
}

}  // namespace
}  // namespace clpc::test

// A library's author: PRIVATE, and the editor.
#include "cmake/project.hpp"
#include "support/drivers.hpp"

namespace clpc::test {
namespace {

constexpr const char* uses_vectors = R"(#include <vectors.hpp>
#include <iostream>
int main() {
  std::cout << vectors::dot(std::vector<float>(1000, 2), std::vector<float>(1000, 3)) << ' '
            << static_cast<long>(vectors::dot(std::vector<double>{16777217}, std::vector<double>{1})) << ' '
            << vectors::has_double() << ' ' << vectors::describe();
})";

class Library : public AddOpenclKernel, public testing::WithParamInterface<const char*> {
 protected:
  static bool is_shared() { return GetParam() == std::string{"SHARED"}; }
};

TEST_P(Library, IsInstalledAndUsedWhereThereIsNoClpc) {
  ASSERT_THAT(run({"cmake", "-S", checked_in("kernels/library"), "-B", "made", "-G", "Ninja",
                   "-DCMAKE_PREFIX_PATH=" + path("prefix"), "-DCMAKE_CXX_FLAGS=-Wall -Werror",
                   std::string{"-DBUILD_SHARED_LIBS="} + (is_shared() ? "ON" : "OFF")}),
              Succeeds());
  ASSERT_THAT(run({"cmake", "--build", "made"}), Succeeds());
  ASSERT_THAT(run({"cmake", "--install", "made", "--prefix", path("vectors")}), Succeeds());
  const std::string library = std::string{"vectors/lib/libvectors."} + (is_shared() ? "so" : "a");
  const std::string inspected = clpc({"inspect", library}).out;
  for (const char* image :
       {"nvidia:sm_90:ptx", "amd:gfx1030", "intel:tgllp", "spirv:1.4", "Variant T=double"}) {
    EXPECT_THAT(inspected, HasSubstr(image));
  }
  if (is_shared()) {
    const std::string exported = run({"nm", "--dynamic", "--demangle", library}).out;
    EXPECT_THAT(exported, HasSubstr("vectors::dot"));
    EXPECT_THAT(exported, Not(HasSubstr("clpc")));
  }
  std::filesystem::remove_all(path("prefix"));
  std::filesystem::remove_all(path("made"));

  source("main.cpp", uses_vectors);
  ASSERT_THAT(configure("find_package(vectors REQUIRED)\nadd_executable(app main.cpp)\n"
                        "target_link_libraries(app vectors::vectors)\n",
                        "Ninja", {"-Dvectors_DIR=" + path("vectors/lib/cmake/vectors")}),
              Succeeds());
  rebuild();
  EXPECT_THAT(run({path(build + "/app")}, Driver::named("pocl").alone()),
              Prints("6000 16777217 1 T=float GROUP=64 from source"));
}

/// The second library stands for one with another version of clpc: its runtime has another message.
TEST_P(Library, KeepsItsOwnRuntimeBesideAnothers) {
  std::filesystem::copy(
      path("prefix"), path("other"),
      std::filesystem::copy_options::recursive | std::filesystem::copy_options::copy_symlinks);
  write("other/lib/libclpc.a",
        base::replaced(read("other/lib/libclpc.a"), "not a clpc bundle", "NOT A CLPC BUNDLE"));
  source("k.cl", kernel_giving("VALUE"));
  source("part.cpp", std::string{launcher} + R"(
struct Holder { clpc::Queue queue; };
extern "C" const char* SAY() {
  static std::string text;
  try { clpc::Bundle{"", 0}; } catch (const clpc::Error& error) { text = error.what(); }
  return text.c_str();
})");
  Words link{"g++", "main.cpp", "-o", "app", "-Wl,-rpath," + path(".")};
  for (const auto& [name, value] :
       {std::pair<std::string, std::string>{"prefix", "1"}, {"other", "2"}}) {
    std::filesystem::remove_all(path(build));
    ASSERT_THAT(configure("find_package(clpc REQUIRED)\nadd_library(" + name + " " + GetParam() +
                              " part.cpp)\n"
                              "target_compile_options(" +
                              name + " PRIVATE -Werror -DRUN=run" + value + " -DSAY=say" + value +
                              ")\n"
                              "add_opencl_kernel(" +
                              name + " PRIVATE SOURCES k.cl DEFINITIONS VALUE=" + value + ")\n",
                          "Ninja", {"-Dclpc_DIR=" + path(name + "/lib/cmake/clpc")}),
                Succeeds());
    rebuild();
    EXPECT_THAT(rebuild(), IsEmpty());
    link.push_back("lib" + name + (is_shared() ? ".so" : ".a"));
    std::filesystem::copy(path(build + "/" + link.back()), path("."));
  }
  write("main.cpp", R"(#include <cstdio>
extern "C" { int run1(), run2(); const char *say1(), *say2(); }
int main() { std::printf("%d %d, %s, %s", run1(), run2(), say1(), say2()); })");
  ASSERT_THAT(run(link), Succeeds());
  EXPECT_THAT(run({path("app")}, Driver::named("pocl").alone()),
              Prints("1 2, this is not a clpc bundle, this is NOT A CLPC BUNDLE"));
}

INSTANTIATE_TEST_SUITE_P(Slowly, Library, testing::Values("STATIC", "SHARED"));

class Editor : public AddOpenclKernel, public testing::WithParamInterface<const char*> {};

TEST_P(Editor, ClangdHasTheKernelsOptions) {
  REQUIRE_PROGRAM("clangd-22", "clangd-22");
  source("k.cl",
         "#include \"a.h\"\nkernel void k(global int* out) {\n"
         "  const TYPE value = (TYPE)START + A + B + C;\n  *out = value.x + get_global_id(0) + "
         "N;\n}\n");
  source("my headers/a.h", "#define A 1\n");
  source("b.clcpp",
         "template <class T> T one() { return 1; }\nkernel void b(global int* p) { *p = "
         "one<int>(); }\n");
  write_main();
  ASSERT_THAT(
      configure(
          "set(CMAKE_CXX_STANDARD 20)\nset(CMAKE_CXX_FLAGS "
          "-std=c++20)\nadd_compile_options(-fconcepts)\n" +
              app_with(
                  R"(SOURCES k.cl b.clcpp INCLUDE_DIRECTORIES "my headers" DEFINITIONS "B=2 + 1"
                                    VARIANTS "TYPE:START=int2:(1,2),int4:0" N=0,1 OPTIONS -D C=3 --timeout 100)") +
              "target_sources(app PRIVATE k.cl)\n",
          GetParam(), {"-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"}),
      Succeeds());
  const auto check = [&](const std::string& file) {
    return run({"clangd-22", "--check=" + path(project + "/" + file), "--check-locations=false"});
  };
  EXPECT_THAT(check("k.cl"), SucceedsSaying("All checks completed, 0 errors"));
  EXPECT_THAT(check("b.clcpp"), SucceedsSaying("All checks completed, 0 errors"));
  EXPECT_THAT(rebuild(), ElementsAre("b", "b.hpp.cpp.o", "k", "k.hpp.cpp.o", "main.cpp.o"));
  std::filesystem::remove(path(build + "/compile_commands.json"));
  EXPECT_THAT(check("k.cl").err, HasSubstr("file not found"));
}

INSTANTIATE_TEST_SUITE_P(Slowly, Editor, testing::Values("Ninja", "Unix Makefiles"));

}  // namespace
}  // namespace clpc::test

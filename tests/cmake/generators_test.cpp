#include "base/files.hpp"
#include "cmake/project.hpp"
#include "support/drivers.hpp"

namespace clpc::test {
namespace {

class WithEachGenerator : public AddOpenclKernel, public testing::WithParamInterface<std::string> {
 protected:
  static bool multi_config() { return GetParam() == "Ninja Multi-Config"; }
  static std::string app() { return build + (multi_config() ? "/Debug/app" : "/app"); }
};

INSTANTIATE_TEST_SUITE_P(AddOpenclKernel, WithEachGenerator,
                         testing::Values("Ninja", "Ninja Multi-Config", "Unix Makefiles"),
                         [](const auto& each) {
                           return base::join(base::split(each.param, " -"), "");
                         });

TEST_P(WithEachGenerator, RebuildsJustWhatChanged) {
  write_main();
  source("k.cl", "#include \"value.h\"\n" + kernel_giving("VALUE + EXTRA"));
  source("my lib/value.h", "#define VALUE 10");
  source("other.cl", fill_kernel);
  const auto lists = [](const std::string& extra) {
    return app_with("SOURCES k.cl INCLUDE_DIRECTORIES \"my lib\" DEFINITIONS EXTRA=" + extra) +
           "add_opencl_kernel(app SOURCES other.cl)\n";
  };
  ASSERT_THAT(configure(lists("100"), GetParam()), Succeeds());
  rebuild();
  EXPECT_THAT(run({app()}), Prints("110"));
  EXPECT_THAT(rebuild(), IsEmpty());

  source("my lib/value.h", "#define VALUE 20");
  EXPECT_THAT(rebuild(), ElementsAre("k", "k.hpp.cpp.o"));
  EXPECT_THAT(run({app()}), Prints("120"));

  ASSERT_THAT(configure(lists("200"), GetParam()), Succeeds());
  EXPECT_THAT(rebuild(), ElementsAre("k", "k.hpp.cpp.o"));
  EXPECT_THAT(run({app()}), Prints("220"));

  // A new body, which no longer includes a header that is gone.
  source("k.cl", kernel_giving("7"));
  std::filesystem::remove(path(project + "/my lib/value.h"));
  EXPECT_THAT(rebuild(), ElementsAre("k", "k.hpp.cpp.o"));
  EXPECT_THAT(run({app()}), Prints("7"));
  EXPECT_THAT(rebuild(), IsEmpty());

  source("k.cl", kernel_giving("8") + fill_kernel);
  EXPECT_THAT(rebuild(), ElementsAre("k", "k.hpp.cpp.o", "main.cpp.o"));
  EXPECT_THAT(run({app()}), Prints("8"));

  ASSERT_THAT(run({"touch", "prefix/bin/clpc"}), Succeeds());
  EXPECT_THAT(rebuild(), ElementsAre("k", "k.hpp.cpp.o", "other", "other.hpp.cpp.o"));
  EXPECT_THAT(rebuild(), IsEmpty());
}

TEST_P(WithEachGenerator, ValuesReachClpcWhole) {
  write_main();
  source("k[1].cl", "#include \"value.h\"\nkernel void k(global int* out) { STEP; }");
  source("a[b]/value.h", "#define VALUE 12");
  ASSERT_THAT(configure(R"cmake(set(listed "FOR=for(\;\;)" "PAIR=x[1;2]" "LAST=\;")
)cmake" + app_with(R"cmake(SOURCES "k[1].cl" NAME k INCLUDE_DIRECTORIES "d\\" "a[b]"
    DEFINITIONS "STEP=*out=VALUE\;++*out" "${listed}" "OPEN=[" "CLOSE=]" "A=1;B=2"
                [[SHELL="$(1) ${B} $$ `c` # % \ 'd' & |"]] "ABOVE=$<1:a>>b,c"
    VENDOR_DEFINITIONS "amd:V=a\;b" VARIANTS "W=a\;b,c" OPTIONS -D "O=a\;b" -D COMMENT)cmake"),
                        GetParam()),
              Succeeds());
  write("prefix/bin/clpc", "#!/bin/sh\nprintf '%s\\n' \"$@\" > '" + path("words") + "'\nexec '" +
                               built("bin/clpc") + "' \"$@\"\n");
  std::filesystem::permissions(path("prefix/bin/clpc"), std::filesystem::perms::owner_all);
  rebuild();
  EXPECT_THAT(run({app()}), Prints("13"));
  EXPECT_THAT(base::split(read("words"), "\n"),
              testing::IsSupersetOf(Words{
                  "-DFOR=for(;;)", "-DPAIR=x[1;2]", "-DLAST=;", "-DOPEN=[", "-DCLOSE=]", "-DA=1",
                  "-DB=2", R"(-DSHELL="$(1) ${B} $$ `c` # % \ 'd' & |")", "-DABOVE=a>b,c",
                  "--vendor-define=amd:V=a;b", "--variant=W=a;b,c", "O=a;b", "COMMENT"}));
  EXPECT_THAT(rebuild(), IsEmpty());
}

/// Every program here is named `k`, and all end up in one process.
TEST_P(WithEachGenerator, ServesEveryKindOfTargetFromAnyFolder) {
  source("run.cpp", launcher);
  source("k.cl", kernel_giving("VALUE"));
  source("one/k.cl", kernel_giving("4"));
  source("two/k.cl", kernel_giving("5"));
  source("main.cpp", R"(#include <dlfcn.h>
#include <cstdio>
extern "C" int run_STATIC(), run_SHARED(), run_OBJECT();
int plug_in(const char* path) {
  return reinterpret_cast<int (*)()>(dlsym(dlopen(path, RTLD_NOW | RTLD_GLOBAL), "RUN"))();
}
int main() {
  std::printf("%d %d %d ", run_STATIC(), run_SHARED(), run_OBJECT());
  std::printf("%d %d", plug_in(ONE), plug_in(TWO));
})");
  source("one/CMakeLists.txt", R"(find_package(clpc REQUIRED)
add_opencl_kernel(one SOURCES k.cl)
add_opencl_kernel(in_STATIC SOURCES ../k.cl DEFINITIONS VALUE=1)
)");
  ASSERT_THAT(configure(R"(add_executable(app main.cpp)
foreach(kind STATIC SHARED OBJECT)
  add_library(in_${kind} ${kind} run.cpp)
  target_compile_definitions(in_${kind} PRIVATE RUN=run_${kind})
  target_link_libraries(app in_${kind})
endforeach()
add_library(one MODULE run.cpp)
add_library(two MODULE run.cpp)
target_compile_definitions(app PRIVATE ONE="$<TARGET_FILE:one>" TWO="$<TARGET_FILE:two>")
add_subdirectory(one)
add_opencl_kernel(in_SHARED SOURCES k.cl DEFINITIONS VALUE=2)
add_opencl_kernel(in_OBJECT SOURCES k.cl DEFINITIONS VALUE=3)
add_opencl_kernel(two SOURCES two/k.cl)
)",
                        GetParam(), {"-DCMAKE_UNITY_BUILD=ON"}),
              Succeeds());
  rebuild();
  EXPECT_THAT(run({app()}), Prints("1 2 3 4 5"));
  EXPECT_THAT(rebuild(), IsEmpty());

  source("one/k.cl", kernel_giving("6"));
  EXPECT_THAT(rebuild(), ElementsAre("k", "k.hpp.cpp.o"));
  EXPECT_THAT(run({app()}), Prints("1 2 3 6 5"));
}

TEST_P(WithEachGenerator, ProfilesStopTheBuild) {
  write_main();
  source("k.cl", "#include \"real.h\"\n" + kernel_giving("(real)*out * 0 + sizeof(real)"));
  source("real.h", "typedef float real;");
  source("mine.json", clpc({"devices", "--json"}).out);
  ASSERT_THAT(configure(app_with("SOURCES k.cl PROFILES opencl-1.2 mine.json"), GetParam()),
              Succeeds());
  EXPECT_THAT(rebuild(), testing::Contains("k checked"));
  EXPECT_THAT(run({app()}), Prints("4"));
  EXPECT_THAT(rebuild(), IsEmpty());
  ASSERT_THAT(run({"touch", project + "/mine.json"}), Succeeds());
  EXPECT_THAT(rebuild(), ElementsAre("k checked"));

  source("real.h", "typedef double real;");
  for (int attempt = 0; attempt < 2; ++attempt) {
    const test::Run result = run({"cmake", "--build", build});
    EXPECT_THAT(result, Not(Succeeds()));
    EXPECT_THAT(result.out + result.err, HasSubstr("[-Wmissing-fp64]"));
  }
}

TEST_P(WithEachGenerator, AnotherDriverRenewsNativeImages) {
  REQUIRE_DRIVER("oclgrind");
  const auto install_driver = [&](const std::string& name) {
    write("vendors/only.icd",
          base::read_file(Driver::named(name).alone().at("OCL_ICD_VENDORS") + name + ".icd"));
  };
  const Variables drivers{{"OCL_ICD_VENDORS", path("vendors/")}, {"CLPC_IMAGE", "native"}};
  write_main();
  source("k.cl", kernel_giving("3"));
  source("portable.cl", fill_kernel);
  ASSERT_THAT(configure(app_with("SOURCES k.cl TARGETS native") +
                            "add_opencl_kernel(app SOURCES portable.cl)",
                        GetParam()),
              Succeeds());
  install_driver("pocl");
  rebuild(drivers);
  EXPECT_THAT(run({app()}, drivers), Prints("3"));
  EXPECT_THAT(rebuild(drivers), IsEmpty());

  install_driver("oclgrind");
  EXPECT_THAT(run({app()}, drivers), Not(Succeeds()));
  EXPECT_THAT(rebuild(drivers), ElementsAre("k", "k.hpp.cpp.o"));
  EXPECT_THAT(run({app()}, drivers), Prints("3"));
}

}  // namespace
}  // namespace clpc::test

#include "base/text.hpp"
#include "base/this_process.hpp"
#include "consumers/consumer.hpp"
#include "support/drivers.hpp"

namespace clpc::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::StartsWith;

class Openclc : public ConsumerTest {
 protected:
  void SetUp() override {
    if (!fs::exists(built("bin/openclc"))) {
      GTEST_SKIP() << "SKIPPED: openclc is missing: CLPC_BUILD_GCL is off";
    }
  }

  test::Run openclc(const std::string& words) const {
    Words command = base::split(words);
    command.insert(command.begin(), built("bin/openclc"));
    return run(command);
  }
};

/// With clpc installed and moved, and programs run in `project`.
class Gcl : public Openclc {
 protected:
  void SetUp() override {
    install("moved préfix");
    if (!fs::exists(path("moved préfix/bin/gcl-clang"))) {
      GTEST_SKIP() << "SKIPPED: clpc-gcl is missing: run scripts/install-libdispatch";
    }
    fs::create_directory(path(project));
  }

  test::Run shell(const std::string& commands, Variables variables = {}) const {
    variables["PATH"] = path("moved préfix/bin") + ":" + base::environment("PATH");
    return run({"env", "-C", project, "sh", "-ec", commands}, variables);
  }
};

TEST_F(Gcl, BuildsTheClassicSampleWithItsMakefile) {
  fs::copy(checked_in("compat/samples/square"), path(project));
  ASSERT_THAT(shell("make -j4 CFLAGS='-Wextra -Werror'"), SucceedsSilently());
  // Nothing but the program is needed.
  ASSERT_THAT(shell("mv square ..; rm *"), Succeeds());
  EXPECT_THAT(run({"./square"}).out, StartsWith("1000 of 1000 squares are right"));
  EXPECT_THAT(run({"./square"}, {{"OCL_ICD_VENDORS", path(project)}}),
              FailsWith(1, "There is no OpenCL device"));

  REQUIRE_DRIVER("intel");
  Variables spirv = Driver::named("intel").alone();
  spirv["CLPC_IMAGE"] = "spirv";
  EXPECT_THAT(run({"./square"}, spirv).out, StartsWith("1000 of 1000 squares are right"));
}

TEST_F(Gcl, BuildsTheSampleWithStructsLocalMemoryAndAnImage) {
  fs::copy(checked_in("compat/samples/tiles"), path(project));
  ASSERT_THAT(
      shell("export PKG_CONFIG_PATH=\"$(dirname \"$(find \"$PWD/..\" -name clpc-gcl.pc)\")\";"
            "make CC=clang-22 CFLAGS='-Wextra -Werror'"),
      SucceedsSilently());
  EXPECT_THAT(shell("./tiles", native_only).out, StartsWith("32 of 32 tiles are right"));
  for (const char* driver : {"oclgrind", "intel"}) {
    REQUIRE_DRIVER(driver);
    const test::Run result = shell("./tiles", Driver::named(driver).alone());
    EXPECT_THAT(result, SucceedsSilently()) << driver;
    EXPECT_THAT(result.out, StartsWith("32 of 32 tiles are right")) << driver;
  }
}

TEST_F(Gcl, EachCallDoesItsWorkAndNamesMistakes) {
  fs::copy(checked_in("tests/compat/calls"), path(project));
  ASSERT_THAT(shell("clpc -emit-gcl calls.cl; gcl-clang -Wall -Werror *.c -framework OpenCL"),
              SucceedsSilently());
  EXPECT_THAT(shell("./a.out host"),
              FailsWith(134, "add: argument 'values': the pointer is not from gcl_malloc"));
  EXPECT_THAT(shell("./a.out unaligned"), FailsWith(134, "4 bytes into its allocation"));
  EXPECT_THAT(shell("./a.out overrun"), FailsWith(134, "16 bytes do not fit in the 12"));
  EXPECT_THAT(shell("./a.out twice"), FailsWith(134, "gcl_free: the pointer"));
  EXPECT_THAT(shell("./a.out range"), FailsWith(134, "cannot launch the kernel 'add'"));
  EXPECT_THAT(shell("./a.out none"), Prints("gpu 0\n"));
  EXPECT_THAT(shell("CLPC_DEVICE=name=absent ./a.out"), Prints("no queue, memory 0\n"));

  for (const char* driver : {"pocl", "intel"}) {
    REQUIRE_DRIVER(driver);
    EXPECT_THAT(shell("./a.out", Driver::named(driver).alone()),
                Prints("offsets 114 112 116 117\n"
                       "range 2013 2014 2023 2024\n"
                       "mapped 1 21 3\n"
                       "rectangle 0 0 0 0 5 6 0 8 9\n"
                       "images 1 20 60\n"
                       "samplers 20 0 10 15\n"
                       "mixed 6 7 8 9\n"
                       "group 2, timed 1, finalized 1\n"
                       "queues 25 50 75 100\n"))
        << driver;
  }
}

TEST_F(Gcl, TakesXcodesCommandAndServesCpp) {
  write(project + "/types.h", "typedef struct { int base; } Shared;\n");
  write(project + "/a.cl", R"(#include "types.h"
kernel void a(global int* out, Shared shared) {
  const double2 wide = convert_double2((int2)(16777217));
  *out = shared.base + sizeof(double) * 10 + (int)wide.x % 2;
})");
  write(project + "/b.cl", R"(#include "types.h"
kernel void b(global int* out, Shared shared, double x) { *out = shared.base + x * sizeof x; })");
  write(project + "/main.cpp", R"(#include <cstdio>
#include "a.cl.h"
#include "b.cl.h"
int main() {
  const cl_ndrange one = {1, {}, {1}, {}};
  int* out = static_cast<int*>(gcl_malloc(4, nullptr, 0));
  int results[2];
  a_kernel(&one, out, Shared{100});
  gcl_memcpy(results, out, 4);
  b_kernel(&one, out, Shared{200}, 1.5);
  gcl_memcpy(results + 1, out, 4);
  std::printf("%d %d", results[0], results[1]);
})");
  const test::Run result = shell(
      "openclc -x cl -cl-std=CL1.2 -cl-double-as-single -cl-auto-vectorize-disable "
      "-gcl-bc-bundle-identifier org.example.app -gcl-bc-dir OpenCL -emit-gcl \"$PWD/a.cl\" b.cl "
      "-gcl-output-dir 'Derived Sources'; gcl-clang -c D*/*.c;"
      "gcl-clang++ -Wall -Werror -I D* main.cpp *.o -framework OpenCL; ./a.out");
  EXPECT_THAT(result, Prints("140 212"));
  EXPECT_THAT(result.err, AllOf(HasSubstr("not applied to 'b.cl'"), Not(HasSubstr("a.cl"))));
}

TEST_F(Openclc, WritesBitcodeOfEachWidth) {
  write("k.cl", "kernel void k(global int* out) { *out = sizeof(size_t) * FACTOR; }");
  const std::pair<std::string, std::string> cases[] = {
      {"-arch i386 -emit-llvm -c", "400"},
      {"-arch x86_64 -emit-llvm -c", "800"},
      {"-triple gpu_32-applecl-darwin -emit-llvm-bc", "400"},
      {"-triple gpu_64-applecl-darwin -emit-llvm-bc", "800"}};
  for (const auto& [words, value] : cases) {
    ASSERT_THAT(openclc("-x cl -cl-std=CL1.1 -Os -DFACTOR=100 -o k.cl.bc " + words + " k.cl"),
                SucceedsSilently());
    EXPECT_THAT(run({"llvm-dis-22", "k.cl.bc", "-o", "-"}).out,
                AllOf(HasSubstr("spir_kernel void @k("), HasSubstr("store i32 " + value)));
  }
}

TEST_F(Openclc, RefusesMistakesAndKeepsOldOutputs) {
  write("k.cl", fill_kernel);
  write("pipes.cl", "kernel void k(read_only pipe int in) {}");
  ASSERT_THAT(openclc("-emit-gcl -MD k.cl"), SucceedsSilently());
  EXPECT_THAT(read("k.cl.d"), StartsWith("k.cl.c k.cl.h: \\\n  k.cl"));
  const std::string before = read("k.cl.c");

  EXPECT_THAT(openclc("k.cl"), FailsWith(2, "give -emit-gcl or -emit-llvm"));
  EXPECT_THAT(openclc("-emit-gcl"), FailsWith(2, "no input file"));
  EXPECT_THAT(openclc("-emit-gcl absent.cl"), FailsWith(2, "cannot read 'absent.cl'"));
  EXPECT_THAT(openclc("-emit-gcl -emit-llvm k.cl"), FailsWith(2, "a command each"));
  EXPECT_THAT(openclc("-emit-gcl k.cl -o x.c"), FailsWith(2, "names its own outputs"));
  EXPECT_THAT(openclc("-emit-gcl k.cl ./k.cl"), FailsWith(2, "two input files are named 'k.cl'"));
  EXPECT_THAT(openclc("-emit-gcl -x c k.cl"), FailsWith(2, "-x takes only 'cl'"));
  EXPECT_THAT(openclc("-emit-llvm k.cl -arch ppc"), FailsWith(2, "unknown architecture 'ppc'"));
  EXPECT_THAT(openclc("-emit-llvm k.cl -arch"), FailsWith(2, "'-arch' needs a value"));
  EXPECT_THAT(openclc("-emit-llvm k.cl -o k.cl"), FailsWith(2, "it is also the input"));
  EXPECT_THAT(openclc("-emit-gcl -cl-std=CL2.0 pipes.cl"), FailsWith(1, "a block cannot pass"));
  write("k.cl", "kernel void k() { oops; }");
  EXPECT_THAT(openclc("-emit-gcl k.cl"), FailsWith(1, "k.cl:1:19: error"));
  EXPECT_THAT(openclc("-emit-llvm k.cl"), FailsWith(1, "k.cl:1:19: error"));
  EXPECT_EQ(read("k.cl.c"), before);
  EXPECT_THAT(files(), ElementsAre("k.cl", "k.cl.c", "k.cl.d", "k.cl.h", "pipes.cl"));
}

}  // namespace
}  // namespace clpc::test

// Programs of several files or variants, and the limits on a program's size.

#include "bundle/contents.hpp"
#include "support/drivers.hpp"

namespace clpc::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;

class Programs : public CommandTest {
 protected:
  test::Run link(const std::string& first, const std::string& second, Words options = {}) const {
    write("a.cl", first);
    write("b.cl", second);
    options.insert(options.end(), {"a.cl", "b.cl", "-o", "k.clpb"});
    return clpc(options);
  }

  test::Run build(const std::string& source, Words options = {}) const {
    write("k.cl", source);
    options.insert(options.begin(), {"k.cl", "-o", "k.clpb"});
    return clpc(options);
  }

  /// With 1 GiB of data and 20 s of processor time.
  test::Run build_capped(Words options = {}) const {
    options.insert(options.begin(), {"prlimit", "--data=1073741824", "--cpu=20", built("bin/clpc"),
                                     "k.cl", "-o", "k.clpb"});
    return run(options);
  }

  bundle::Contents bundle() const { return bundle::open_contents(path("k.clpb")); }
};

TEST_F(Programs, WhatIsDefinedTwiceIsShownInBothFiles) {
  const auto shows_both = [](const char* message) {
    return AllOf(FailsWith(1, std::string{"b.cl:2:"} + message), FailsWith(1, "a.cl:1:"));
  };
  EXPECT_THAT(link("kernel void k() {}", "\nkernel void k() {}"),
              shows_both("13: error: the kernel 'k' is defined twice"));
  EXPECT_THAT(link("int f(void) { return 1; } kernel void k() {}", "\nint f(void) { return 2; }"),
              shows_both("5: error: 'f' is defined in two files"));
  EXPECT_THAT(link("global int n; kernel void k() {}", "\nglobal int n;", {"-cl-std=CL2.0"}),
              shows_both("12: error: 'n' is defined in two files"));
  EXPECT_THAT(link("int f(int); kernel void k() { f(1); }", "\nint f(float x) { return 2; }"),
              shows_both("5: error: conflicting types for 'f'"));
  EXPECT_THAT(link("struct S { int x; }; void f(struct S*); kernel void k() { f(0); }",
                   "\nstruct S { float x; }; void f(struct S* s) {}"),
              shows_both("8: error: 'struct S' differs between two files"));
  EXPECT_THAT(files(), ElementsAre("a.cl", "b.cl"));
}

TEST_F(Programs, AFileSeesNothingPrivateOfAnother) {
  const std::string first = "#define M 1\nstatic int f(void) { return 1; }\nkernel void j() {}";
  EXPECT_THAT(link(first, "kernel void k(global int* p) { *p = M; }"),
              FailsWith(1, "b.cl:1:37: error: use of undeclared identifier 'M'"));
  EXPECT_THAT(link(first, "int f(void);\nkernel void k(global int* p) { *p = f(); }"),
              FailsWith(1, "b.cl:2:37: error: function 'f' is used but never defined"));
  EXPECT_THAT(link("", "int f(void);"), FailsWith(1, "the files have no kernel"));
}

TEST_F(Programs, DriversLogNamesTheLinkedFile) {
  REQUIRE_DRIVER("oclgrind");
  ASSERT_THAT(link(fill_kernel, "\n\n#ifdef LATE\noops\n#endif"), SucceedsSilently());
  EXPECT_THAT(clpc_device({"load", "k.clpb", "-DLATE"}, Driver::named("oclgrind").alone()),
              FailsWith(1, "b.cl:4:"));
}

TEST_F(Programs, DepfileCoversEveryFileAndVariant) {
  write("one.h", "");
  write("two $.h", "");
  ASSERT_THAT(
      link(fill_kernel, "#include HEADER", {R"(--variant=HEADER="one.h","two $.h")", "-MD", "-MP"}),
      SucceedsSilently());
  EXPECT_EQ(
      read("k.d"),
      "k.clpb: \\\n  a.cl \\\n  b.cl \\\n  one.h \\\n  two\\ $$.h\n\none.h:\n\ntwo\\ $$.h:\n");
}

TEST_F(Programs, VariantsAreAProductOfLists) {
  ASSERT_THAT(build(fill_kernel,
                    {"-tspirv:1.0", "-w", "--variant=A=(int2)(1,2),','", "--variant=B:C=1:2,3:4"}),
              SucceedsSilently());
  Words found;
  for (const bundle::Variant& variant : bundle().variants) {
    found.emplace_back();
    for (const bundle::Setting& definition : variant.definitions) {
      found.back() += definition.name + definition.value;
    }
  }
  EXPECT_THAT(found, ElementsAre("A(int2)(1,2)B1C2", "A(int2)(1,2)B3C4", "A','B1C2", "A','B3C4"));
}

TEST_F(Programs, MalformedDefinitionsAreRefused) {
  const std::pair<Words, const char*> mistakes[] = {
      {{"--variant=T"}, "is not NAME=A,B"},
      {{"--variant=T=a,,b"}, "has an empty value"},
      {{"--variant=T=a,a"}, "has 'a' twice"},
      {{"--variant=T:U=a:b,c"}, "needs a value for each name in 'c'"},
      {{"--variant=T=a", "--variant=T=b"}, "names 'T' twice"},
      {{"--variant=1=a"}, "cannot define '1'"},
      {{"--vendor-define=acme:X"}, "the vendors are nvidia, amd, intel"},
      {{"--vendor-define=amd:"}, "cannot define ''"},
      {{"--vendor-define=amd:T", "--variant=T=1,2"}, "both --variant and --vendor-define"},
      {{"--variant=T=1,2", "--emit=spv"}, "holds one variant"},
      {{"--vendor-define=amd:X", "--emit=spv"}, "cannot follow --vendor-define"},
  };
  for (const auto& [options, message] : mistakes) {
    EXPECT_THAT(build(fill_kernel, options), FailsWith(2, message));
  }
}

TEST_F(Programs, MessagesNameTheVariantOrVendorAndComeOnce) {
  const std::string source = "kernel void k(T x) { int unused; }\n#ifdef BAD\noops\n#endif";
  EXPECT_THAT(build(source, {"--variant=T=int,nothing"}),
              FailsWith(1, "note: in the variant T=nothing"));
  EXPECT_THAT(build(source, {"-DT=int", "--vendor-define=amd:BAD"}),
              FailsWith(1, "with the definitions for amd devices"));
  EXPECT_THAT(build(source, {"-DT=int", "--vendor-define=amd:T=long"}),
              FailsWith(1, "is int for other devices, but long for amd devices"));
  const test::Run run =
      build(source, {"--variant=T=int,long", "--vendor-define=amd:X", "-Wall", "--shared-options"});
  EXPECT_THAT(run, SucceedsSaying("unused variable"));
  EXPECT_EQ(run.err.find("warning:"), run.err.rfind("warning:"));
}

TEST_F(Programs, NvidiasOwnCodeMayHavePtxAndItsOwnKernels) {
  ASSERT_THAT(build(std::string{fill_kernel} + R"(#ifdef NV
    kernel void add(global float* p) { asm("red.global.add.f32 [%0], %1;" :: "l"(p), "f"(1.0f)); }
    #endif)",
                    {"--vendor-define=nvidia:NV", "-tspirv:1.4"}),
              SucceedsSilently());
  const bundle::Variant variant = bundle().variants[0];
  Words images;
  for (const bundle::Image& image : variant.images) {
    images.push_back(image.name + " " + image.conditions[0].name);
  }
  EXPECT_THAT(images,
              ElementsAre("spirv:1.4 other_vendor", "source other_vendor", "source vendor"));
  EXPECT_TRUE(variant.kernels.at(1).optional);
}

TEST_F(Programs, AVendorsBareImageHasItsDefinitions) {
  ASSERT_THAT(build("kernel void k(global int* p) { *p = N; }",
                    {"-DN=1", "--vendor-define=intel:N=0x64636261", "-tintel:tgllp", "--emit=bin"}),
              Succeeds());
  EXPECT_THAT(read("k.clpb"), HasSubstr("abcd"));
}

TEST_F(Programs, EachVariantHasLaunchersOfItsOwnTypes) {
  REQUIRE_DRIVER("oclgrind");
  write("k.cl", R"(typedef struct { T value; } Box;
    kernel void put(global T* out, Box box) { out[0] = box.value * TILE + TAG; })");
  for (const char* header : {"k.hpp", "k.h"}) {
    ASSERT_THAT(clpc({"k.cl", "--variant=T:TAG=float:1,long:2,int:3,signed:4",
                      "--variant=TILE=8,16", "-tspirv:1.0", "-o", header}),
                SucceedsSilently());
  }
  write("main.cpp", R"(#include "k.hpp"
    #include "k.h"
    #include <cstdio>
    namespace k = kernels::k;
    template <class Program, class Box> void show(clpc::Options options) try {
      const clpc::Queue queue;
      clpc::Buffer<decltype(Box::value)> out{queue, 1};
      Program{queue, options}.put(queue, 1, out, Box{10});
      std::printf("%d ", static_cast<int>(out.read(queue)[0]));
    } catch (const clpc::Error& error) {
      std::printf("refused ");
      std::fprintf(stderr, "%s\n", error.what());
    }
    int main() {
      static_assert(sizeof(k::Box) == 4 && sizeof(k::T_long::Box) == 8);
      show<k::Program, k::Box>({});
      show<k::T_long::Program, k::T_long::Box>(clpc::Options{}.define("TILE", 16));
      show<k::T_long::Program, k::T_long::Box>(clpc::Options{}.define("TILE", 3));
      show<k::T_signed::Program, k::T_signed::Box>({});
      show<k::Program, k::Box>(clpc::Options{}.define("T", "int").define("TAG", 3));
      show<k::Program, k::Box>(clpc::Options{}.define("T", "uint"));

      const clpc::Queue queue;
      clpc::Buffer<std::int64_t> out{queue, 1};
      auto* c = kernels_k_T_long_create(queue.context(), queue.device().native(), "-DTILE=16", nullptr);
      const kernels_k_T_long_Box box{20};
      kernels_k_T_long_put(c, queue.native(), clpc_range_1d(1), out.native(), &box, nullptr);
      std::printf("%d", static_cast<int>(out.read(queue)[0]));
      kernels_k_T_long_release(c);
    })");
  const std::string include = public_headers();
  ASSERT_THAT(run({"gcc", "-std=c99", "-Wall", "-Wpedantic", "-fsyntax-only", include, "k.h"}),
              SucceedsSilently());
  ASSERT_THAT(run({"g++", "-std=c++17", "-Wall", "-Wextra", "-Wpedantic", include, "main.cpp",
                   built("runtime/libclpc.a")}),
              SucceedsSilently());
  const test::Run result = run({"./a.out"}, Driver::named("oclgrind").alone());
  EXPECT_EQ(result.out, "81 162 32 84 refused refused 322");
  EXPECT_THAT(result.err, AllOf(HasSubstr("with T=int TAG=3, the kernels of 'k' have other"),
                                HasSubstr("has another type on this device")));
}

TEST_F(Programs, InputPastALimitIsRefusedUnderACap) {
  write("k.cl", "#include \"0.h\"\n");
  for (int i = 0; i < 300; ++i) {
    write(std::to_string(i) + ".h", "#include \"" + std::to_string(i + 1) + ".h\"\n");
  }
  EXPECT_THAT(build_capped(), FailsWith(1, "nested too deeply at './199.h': the limit is 200"));

  std::string macros = "#define M40 ;\n";
  std::string types = "typedef int T0;\n";
  for (int i = 0; i < 40; ++i) {
    const std::string next = std::to_string(i + 1);
    write(std::to_string(i) + ".h", "#include \"" + next + ".h\"\n#include \"" + next + ".h\"\n");
    macros += "#define M" + std::to_string(i) + " M" + next + " M" + next + "\n";
  }
  write("40.h", "");
  EXPECT_THAT(build_capped(), FailsWith(1, "more often than the limit of 100000 times"));
  write("k.cl", macros + "M0");
  EXPECT_THAT(build_capped(), FailsWith(1, "expanded more often than the limit"));

  for (int i = 0; i < 20000; ++i) {
    types += "typedef struct { T" + std::to_string(i) + " x; } T" + std::to_string(i + 1) + ";\n";
  }
  write("k.cl", types + "kernel void k(global T20000* p) {}");
  EXPECT_THAT(build_capped(), FailsWith(1, "types nested more than 64 deep"));

  write("k.cl", "#include \"huge.h\"\n");
  ASSERT_THAT(run({"truncate", "--size=8G", "huge.h"}), Succeeds());
  EXPECT_THAT(build_capped(), FailsWith(1, "huge.h' is larger than the limit of 64 MiB"));
  write("k.cl", "#include \"/dev/zero\"\n");
  EXPECT_THAT(build_capped(), FailsWith(1, "it is not a regular file"));

  write("k.cl", "#define UNUSED " + std::string(2 << 20, 'x') + "\n" + fill_kernel);
  Words variants;
  for (int i = 0; i < 64; ++i) {
    variants.push_back("--variant=V" + std::to_string(i) + "=0,1");
  }
  EXPECT_THAT(build_capped(variants), FailsWith(2, "more than the limit of 1024 variants"));
  variants.resize(10);
  EXPECT_THAT(build_capped(variants), FailsWith(2, "larger than the limit of 1 GiB"));
}

TEST_F(Programs, MacrosThatDoubleAndEndlessSumsAreRefusedUnderACap) {
  std::string nested = "1";
  for (int i = 0; i < 30; ++i) {
    nested = "D(" + nested + ")";
  }
  for (const std::string definition : {"x x", "PASTE(x, x)", "QUOTE(x x)"}) {
    const std::string start =
        "#define PASTE(a, b) a##b\n#define QUOTE(a) #a\n#define D(x) " + definition + "\n";
    for (const std::string& use : {nested, "#if " + nested + "\n#endif"}) {
      write("k.cl", start + use);
      EXPECT_THAT(build_capped(), FailsWith(1, "limit of 4 MiB")) << definition;
    }
  }
  std::string sum = "kernel void k(global int* p) { *p = *p";
  for (int i = 0; i < 65536; ++i) {
    sum += " + *p";
  }
  write("k.cl", sum + "; }");
  for (const Words& command : {Words{"k.cl", "-o", "k.clpb"}, Words{"check", "k.cl"}}) {
    Words capped{"prlimit", "--stack=8388608", built("bin/clpc")};
    capped.insert(capped.end(), command.begin(), command.end());
    EXPECT_THAT(run(capped), FailsWith(1, "reached the limit of 8 MiB of stack"));
  }
}

TEST_F(Programs, MacrosThatDoubleALongStringAreRefusedUnderACap) {
  const std::string text = '"' + std::string(60000, 'x') + '"';
  std::string doubling;
  for (int i = 0; i < 17; ++i) {
    const std::string half = " A" + std::to_string(i);
    doubling.append("#define A" + std::to_string(i + 1)).append(half).append(half).append("\n");
  }
  for (const std::string& first : {"#define A0 " + text, "#define F() " + text + "\n#define A0 F()",
                                   "#line 1 " + text + "\n#define A0 __FILE__"}) {
    write("k.cl", first + ("\n" + doubling) + "constant char s[] = A17;");
    EXPECT_THAT(build_capped(), FailsWith(1, "limit of 256 MiB"));
  }
}

TEST_F(Programs, Utf16IsNamedInAHeaderAndWithoutAByteOrderMark) {
  for (const std::string& text :
       {std::string{"\xFF\xFE/\0/\0", 6}, std::string{"/\0/\0", 4}, std::string{"\0/\0/", 4}}) {
    write("wide.h", text);
    EXPECT_THAT(build("#include \"wide.h\""), FailsWith(1, "wide.h' is saved as UTF-16"));
  }
}

TEST_F(Programs, ABinaryFileIsRefusedInOneLine) {
  const test::Run result = clpc({"/bin/sh", "-o", "out.clpb"});
  EXPECT_THAT(result, FailsWith(1, "'/bin/sh' is a binary file, not source text"));
  EXPECT_EQ(std::count(result.err.begin(), result.err.end(), '\n'), 1);
}

}  // namespace
}  // namespace clpc::test

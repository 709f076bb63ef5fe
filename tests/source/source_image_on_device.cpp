// Includes, definitions and conditions mean the same in every image.
#include "support/on_device.hpp"

namespace clpc::test {
namespace {

using testing::ElementsAre;

std::string writing(const std::string& value) {
  return "\nkernel void k(global int* out) { out[0] = " + value + "; }\n";
}

class Preprocessing : public ImageTest {};

TEST_P(Preprocessing, NeedsNoFileAndNoOption) {
  write("my lib é/outer.h",
        "\xEF\xBB\xBF#pragma once\r\n// caf\xE9\r\n#include \"inner/leaf.h\"\r\nconstant int outer "
        "= 20;");
  write("my lib é/inner/leaf.h",
        "#ifndef LEAF\n#define LEAF\n#include <outer.h>\nconstant int leaf = 300;\n#endif");
  write("forced.h", "#define FORCED 4000 // ends in a splice \\");
  const AnyProgram program = load(R"(
#include <outer.h>
/* a comment */ # include "my lib é/inner/leaf.h" /* that runs
   on */
#if defined(GONE) || !__has_include("forced.h") || __has_include(<gone.h>)
#include <gone.h>
#endif
constant char text[] = TEXT;
kernel void k(global int* out) {
  out[0] = TWICE(outer) + leaf + FORCED;
  out[1] = sizeof text * 1000 + text[2];
  out[2] = __LINE__;
})",
                                  {"-I", "my lib é", "-include", "forced.h", "-DTWICE(x)=(2 * (x))",
                                   R"(-DTEXT="a \"b\" \\")", "-DGONE", "-UGONE", "-w"});
  const Buffer<int> out{queue, 3};
  program.run("k", 1, out);
  EXPECT_THAT(out.read(queue), ElementsAre(4340, 8000 + '"', 12));
}

TEST_P(Preprocessing, PragmasThatKeepStateCountInEveryForm) {
  write("once.h", "_Pragma(\"once\")\n+1");
  write("by_macro.h", "ONCE\n+10");
  write("guarded.h", "#ifndef G\n#define G\n+100\n#endif");
  write("a.h", "+1000");
  write("b.h", "+10000");
  write("compat.h", "#ifndef M_PI_F\n#define M_PI_F 3.14f\n#include \"nested.h\"\n#endif");
  write("nested.h", "#pragma once\n+100000");
  EXPECT_THAT(results(R"(
#define PRAGMA(x) _Pragma(#x)
#define ONCE PRAGMA(once)
kernel void k(global int* out) { *out = 0
#include "once.h"
#include "once.h"
#include "by_macro.h"
#include "by_macro.h"
#pragma push_macro("G")
#include "guarded.h"
#pragma pop_macro("G")
#include "guarded.h"
#define H "a.h"
PRAGMA(push_macro("H"))
#undef H
#define H "b.h"
#include H
#pragma pop_macro("H")
#include H
#include "compat.h"
#include "nested.h"
; })",
                      1),
              ElementsAre(111211));
}

TEST_P(Preprocessing, QuestionsAboutFilesGetTheBuildsAnswers) {
  write("a.h", "#warning see kernels/*.cl\n#include \"b.h\"\n/* the value */");
  write("b.h", "#define B 100");
  EXPECT_THAT(results(R"(
#ifndef __has_include
#define __has_include(x) 0
#endif
#define NAME "a.h"
#define HAS(x) __has_include(x)
kernel void k(global int* out) { *out = 0
#if __has_include(NAME)
#include NAME
  + B
#endif
#if HAS("absent.h")
  + 1
#elif HAS("b.h") && !HAS(<b.h>)
  + 2
#endif
; })",
                      1, {"-w"}),
              ElementsAre(102));
}

TEST_P(Preprocessing, BuiltInMacrosAreTheBuilds) {
  write("lib/a.h", "constant char file[] = __FILE__;\nconstant int level = __INCLUDE_LEVEL__;");
  write("empty.h", "");
  EXPECT_THAT(results(R"(#define BASE 500
#define JOIN(a, b) a##b
#line BASE
#if 0
#line 100
#endif
#include "lib/a.h"
constant int line = __LINE__;
#ifdef BASE
#line 700
#endif
#include "empty.h"
kernel void k(global int* out) {
  out[0] = line;
  out[1] = __LINE__;
  out[2] = __DATE__[9] * 10 + __TIME__[7] - '0' * 11 + JOIN(__TIME, STAMP__)[0] * 100;
  out[3] = sizeof file * 100 + sizeof __BASE_FILE__ * 10 + level + __INCLUDE_LEVEL__;
})",
                      4),
              ElementsAre(504, 704, 70 + 'T' * 100, 1081));
}

ON_IMAGES(Preprocessing, "");

class SourceImage : public DeviceTest {
 protected:
  int result(const std::string& source, Options options = {}, const Words& arguments = {}) const {
    const Buffer<int> out{queue, 1};
    AnyProgram{compile(source, arguments), queue, options.image("source")}.run("k", 1, out);
    return out.read(queue)[0];
  }
};

TEST_F(SourceImage, DriverDecidesConditionsAroundIncludes) {
  write("shared.h", "#pragma once\nconstant int base = 10;");
  write("with.h", "#include \"shared.h\"\n#define ANSWER 1");
  write("without.h", "#include \"shared.h\"\n#define ANSWER 2");
  const std::string source =
      "#ifdef cl_khr_fp16\n#include \"with.h\"\n#else\n#include \"without.h\"\n#endif\n"
      "#include \"shared.h\"" +
      writing("base + ANSWER + __LINE__ * 100");
  EXPECT_EQ(result(source), defines_fp16() ? 711 : 712);
}

TEST_F(SourceImage, DriverDecidesWhichFileAMacroNames) {
  write("with.h", "#define ANSWER 1");
  write("without.h", "#define ANSWER 2");
  const std::string source =
      "#define TEXT(x) #x\n#define NAME(x) TEXT(x.h)\n#ifdef cl_khr_fp16\n#define KIND with\n"
      "#else\n#define KIND without\n#endif\n#include NAME(KIND)" +
      writing("ANSWER");
  EXPECT_EQ(result(source), defines_fp16() ? 1 : 2);
}

TEST_F(SourceImage, MacroThatNamesAFileCannotBeChangedAtLoad) {
  write("one.h", "#define ANSWER 1");
  const auto load = [&](const Options& options) {
    return result("#include HEADER" + writing("ANSWER"), options, {"-DHEADER=\"one.h\""});
  };
  EXPECT_EQ(load({}), 1);
  EXPECT_THAT(error_of([&] { load(Options{}.define("HEADER", "\"two.h\"")); }),
              HasSubstr("did not name this file at build time"));
}

TEST_F(SourceImage, RepeatedAndRecursiveIncludesAreKept) {
  write("term.h", "+ TERM\n#undef TERM");
  write("steps.h",
        "#ifndef A\n#define A\n#include \"steps.h\"\n+1\n#elif !defined(B)\n#define B\n"
        "#include \"steps.h\"\n+2\n#else\n+4\n#endif");
  write("guarded.h", "#ifndef G\n#define G\n+1000\n#endif");
  EXPECT_EQ(result(writing(
                "0\n#define TERM 10\n#include \"term.h\"\n#define TERM 200\n#include \"term.h\"\n"
                "#include \"steps.h\"\n#include \"guarded.h\"\n#include \"guarded.h\"\n#undef G\n"
                "#include \"guarded.h\"\n")),
            2217);
}

TEST_F(SourceImage, DiamondsOfGuardedHeadersStaySmall) {
  constexpr int depth = 40;
  for (int i = 0; i < depth; ++i) {
    const std::string next = "#include \"" + std::to_string(i + 1) + ".h\"\n";
    const std::string guard = "G" + std::to_string(i) + "\n";
    write(std::to_string(i) + ".h",
          "#ifndef " + guard + "#define " + guard + next + next + "#endif\n");
  }
  write(std::to_string(depth) + ".h", "#define ANSWER 5\n");
  EXPECT_EQ(result("#include \"0.h\"" + writing("ANSWER")), 5);
  EXPECT_LT(read("test.clpb").size(), 20'000);
}

TEST_F(SourceImage, LogNamesTheUsersFileAndLine) {
  write("lib/a.h", "\n\n\n");
  write("lib/b.h", "#if 0\n#include \"a.h\"\n#endif\n#ifdef BREAK\nnot_a_type x;\n#endif\n");
  EXPECT_THAT(
      error_of([&] { result("#include \"lib/b.h\"" + writing("1"), Options{}.define("BREAK")); }),
      testing::AllOf(HasSubstr("lib/b.h:5"), HasSubstr("not_a_type")));
}

TEST_F(SourceImage, DefinitionAtLoadOverridesTheBuildsAndRulesOutOtherImages) {
  const Bundle bundle = compile(writing("VALUE"), {"-DVALUE=1", "-t", "native,spirv"});
  const Buffer<int> out{queue, 1};
  const AnyProgram changed{bundle, queue, Options{}.build_options("-D \"VALUE=40 + 2\"")};
  changed.run("k", 1, out);
  EXPECT_EQ(changed.image(), "source");
  EXPECT_THAT(out.read(queue), ElementsAre(42));
  EXPECT_THAT(AnyProgram(bundle, queue, Options{}.build_options("-DVALUE=1 -cl-std=CL1.2")).image(),
              testing::StartsWith("native"));
  EXPECT_EQ(AnyProgram(bundle, queue, Options{}.build_options("-cl-mad-enable")).image(), "source");
}

TEST_F(SourceImage, ASystemHeaderStaysQuietAndOtherFilesDoNot) {
  write("system.h", "#pragma GCC system_header\nint narrow(void) { return 1.5; }");
  const Options strict = Options{}.build_options("-Werror");
  EXPECT_EQ(result("#include \"system.h\"" + writing("narrow()"), strict, {"-Werror"}), 1);
  if (Driver::current().name != "oclgrind") {  // It ignores -Werror.
    EXPECT_THAT(error_of([&] { result("#include \"system.h\"" + writing("1.5"), strict, {"-w"}); }),
                HasSubstr("conversion"));
  }
}

TEST_F(SourceImage, HasNoCommentNoHostCodeAndNoUnusedValue) {
  write("host.h", "#define KEY \"secret\"");
  const std::string source = R"(// A secret.
#if !defined(__OPENCL_VERSION__) || defined(_MSC_VER)
#include "host.h"
#else
#define ON_DEVICE /* Another
  secret. */ 1
#endif
#ifndef ON_DEVICE
const char* key = "secret";
#endif
#if 0
Don't tell this secret.
#endif
#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b))" +
                             writing("ON_DEVICE + JOIN(SIZE_, KIND)");
  const Words options{"-DTOKEN=secret", "-DKIND=secret", "-DKIND=A",     "-DSIZE_A=10",
                      "-DSIZE_B=20",    "-tnative",      "--no-compress"};
  EXPECT_EQ(result(source, Options{}.define("KIND", "B"), options), 21);
  EXPECT_THAT(read("test.clpb"), Not(HasSubstr("secret")));
  // A program that gives its own options again still gets machine code.
  EXPECT_THAT(
      AnyProgram(compile(source, options), queue, Options{}.define("TOKEN", "secret")).image(),
      testing::StartsWith("native"));
}

TEST_F(SourceImage, AGuessThatFailsAtLoadIsAnErrorAndNoValue) {
  write("outer.h", "#ifndef OUTER\n#define OUTER\n#include \"inner.h\"\n#endif");
  write("inner.h", "#pragma once\n+1");
  const std::string source = writing("0\n#include \"outer.h\"\n#include \"inner.h\"\n");
  EXPECT_EQ(result(source), 1);
  EXPECT_THAT(error_of([&] { result(source, Options{}.define("OUTER")); }),
              HasSubstr("clpc left this out"));
}

TEST_F(SourceImage, WhatCannotBeJoinedIsRefusedAtItsLine) {
  write("once.h", "#define DROP(x)\n#define JOIN(a, b) a##b\nJOIN(_Prag, ma)(\"once\")\n+1");
  write("k.cl", writing("0\n#include \"once.h\"\n#include \"once.h\"\n"));
  EXPECT_THAT(clpc({"k.cl", "-o", "k.clpb"}), FailsWith(1, "k.cl:5:1: error: the files give ';'"));
  EXPECT_THAT(files(), ElementsAre("k.cl", "once.h"));
}

struct Drift {
  const char* name;
  const char* source;
  const char* message;
};

/// Each source changes its interface under DRIFT, as it could under a device's macro.
class Drifts : public SourceImage, public testing::WithParamInterface<Drift> {};

TEST_P(Drifts, FailToLoadWithAMessage) {
  const Bundle bundle = compile(
      std::string{"#ifdef DRIFT\n#define PICK(a, b) b\n#else\n#define PICK(a, b) a\n#endif\n"} +
      GetParam().source);
  EXPECT_EQ(error_of([&] { AnyProgram(bundle, queue, Options{}.image("source")); }), "");
  EXPECT_THAT(error_of([&] { AnyProgram(bundle, queue, Options{}.define("DRIFT")); }),
              HasSubstr(GetParam().message));
}

const Drift drifts[] = {
    {"Scalar", "kernel void k(PICK(int, float) x) {}",
     "clpc: a parameter of kernel 'k' has another type"},
    {"Pointee", "typedef PICK(double, float) real; kernel void k(global real* x) {}",
     "clpc: a parameter of kernel 'k'"},
    {"Size", "struct S { int a[PICK(2, 3)]; }; kernel void k(global struct S* s) {}",
     "clpc: 'struct S' must take 8 bytes"},
    {"Order", "typedef struct { int PICK(a, b), PICK(b, a); } S; kernel void k(S s) {}",
     "clpc: 'a' of 'S' must be int at offset 0"},
    {"MemberType",
     "typedef struct { struct { PICK(int, float) a; } in[2]; } S; kernel void k(S s) {}",
     "clpc: 'in[0].a' of 'S' must be int"},
    {"Enumerator", "enum E { A = PICK(1, 2) }; kernel void k(enum E e) {}", "clpc: 'A' must be 1"},
};

INSTANTIATE_TEST_SUITE_P(, Drifts, testing::ValuesIn(drifts),
                         [](const auto& each) { return each.param.name; });

TEST_F(SourceImage, ChecksDrawNoWarning) {
  const Bundle bundle = compile(
      "typedef enum { A } E; typedef struct __attribute__((packed)) { char c; float3 v[2]; E e; } "
      "S;\n"
      "kernel void k(global S* s) {}");
  EXPECT_EQ(error_of([&] { AnyProgram(bundle, queue, Options{}.build_options("-Werror")); }), "");
}

TEST_F(SourceImage, UsersMacrosDoNotRewriteTheChecks) {
  EXPECT_EQ(result("typedef struct { int step; } S;\nkernel void other(global S* s) {}" +
                   writing("3") + "#define S broken\n#define int float\n#define other(x)\n"),
            3);
}

}  // namespace
}  // namespace clpc::test

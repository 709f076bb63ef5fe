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

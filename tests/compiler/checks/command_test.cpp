#include "compiler/checks/checking.hpp"
#include "support/drivers.hpp"

namespace clpc::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::IsEmpty;

using CheckCommand = CheckTest;

constexpr const char* large = "kernel void k(global int* o) { local int a[10000]; *o = a[*o]; }\n";
constexpr const char* literal = "kernel void k(global float* o) { *o *= 0.1; }";

TEST_F(CheckCommand, AFindingIsShownOnceWithItsLineProfilesAndFix) {
  write("shared.h", large);
  write("a.cl", "#include \"shared.h\"\n");
  write("b.cl", "#include \"./shared.h\"\n");
  const test::Run result = clpc({"check", "a.cl", "b.cl", "-j2", "--profile", "opencl-1.2,nvidia",
                                 "--profile", "embedded", "--profile", "embedded"});
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(result.out, "");
  EXPECT_EQ(result.err,
            "shared.h:1:13: error: kernel 'k' uses 40000 bytes of local memory; the limit is 32768 "
            "on opencl-1.2, 1024 on embedded [-Wlocal-memory]\n    1 | " +
                std::string{large} +
                "      |             ^\n"
                "      = profiles: opencl-1.2, embedded\n"
                "      = fix: make the local arrays smaller, or keep them in global memory\n"
                "1 error.\n");
}

TEST_F(CheckCommand, OptionsSetTheSeverity) {
  const Words warning{"warning double-literal"};
  const Words error{"error double-literal"};
  EXPECT_EQ(findings(literal, {"-Werror"}), error);
  EXPECT_EQ(findings(literal, {"-Werror=double-literal"}), error);
  EXPECT_EQ(findings(literal, {"-Werror", "-Wno-error=double-literal"}), warning);
  EXPECT_EQ(findings(literal, {"-Wno-double-literal", "-Wdouble-literal"}), warning);
  EXPECT_THAT(findings(literal, {"-Werror", "-Wno-double-literal"}), IsEmpty());
  EXPECT_THAT(findings(literal, {"-w"}), IsEmpty());
  EXPECT_THAT(findings(large, {"--profile=embedded", "-w"}), ElementsAre("error local-memory"));
  EXPECT_THAT(findings(large, {"--profile=embedded", "-Wno-local-memory"}), IsEmpty());
  EXPECT_THAT(findings("kernel void k() { int a[1], b; a[1] = 0; }",
                       {"-Werror=array-bounds", "-Wunused-variable"}),
              ElementsAre("warning unused-variable", "error array-bounds"));
  EXPECT_THAT(clpc({"check", "k.cl", "-Wno-dubble-literal"}).err,
              HasSubstr("unknown warning option '-Wno-dubble-literal'"));
  EXPECT_THAT(clpc({"check", "k.cl", "-Wno-compile-error"}), FailsWith(2, "always an error"));
}

TEST_F(CheckCommand, ACommentCoversItsLineOrTheNext) {
  const json found = report(R"(kernel void k(global float* o) {
      o[0] *= 0.1;  // clpc: ignore array-bounds, double-literal: it is meant
      o[1] *= 0.1;
      /* clpc: ignore double-literal */
      o[2] *= 0.1;
      o[3] *= 0.1;  // clpc: ignore recursion
      o[4] *= 0.1; printf("// clpc: ignore");
    })")["findings"];
  std::vector<int> lines;
  for (const json& finding : found) {
    lines.push_back(finding["line"]);
  }
  EXPECT_THAT(lines, ElementsAre(3, 6, 7));
  EXPECT_THAT(findings(literal + std::string{"\n\n// clpc: ignore-file double-literal"}),
              IsEmpty());
  EXPECT_THAT(findings("typo;  // clpc: ignore"), Not(IsEmpty()));
}

TEST_F(CheckCommand, FilesAsPeopleSaveThemGiveTheSameFindings) {
  const auto lines = [](const std::string& end) {
    return literal + end + "// clpc: ignore" + end + "float f(float x) { return x * 0.1; }" + end;
  };
  const json clean = report(lines("\n"));
  EXPECT_EQ(clean["warnings"], 1);
  EXPECT_EQ(report("\xEF\xBB\xBF" + lines("\r\n")), clean);
  EXPECT_EQ(report(literal + std::string{" // caf\xE9"})["warnings"], 1);
  write("k.cl", std::string{"\xFF\xFEk\0", 4});
  EXPECT_THAT(clpc({"check", "k.cl"}), FailsWith(1, "UTF-16"));
}

TEST_F(CheckCommand, SarifAndAnnotationsKeepPathsAndTextApart) {
  write("a b/é,1.cl",
        "/* é */ kernel void k() { if (get_local_id(0)) barrier(1); }\n#warning 100% {0}\n");
  const json log = json::parse(clpc({"check", path("a b/é,1.cl"), "--format=sarif"}).out);
  EXPECT_EQ(log["version"], "2.1.0");
  const json& run = log["runs"].at(0);
  ASSERT_EQ(run["results"].size(), 2U);
  for (const json& result : run["results"]) {
    EXPECT_EQ(run["tool"]["driver"]["rules"].at(result["ruleIndex"].get<unsigned>())["id"],
              result["ruleId"]);
    EXPECT_EQ(result["level"], "warning");
  }
  const json& place = run["results"][0]["locations"].at(0)["physicalLocation"];
  EXPECT_EQ(place["artifactLocation"]["uri"], "a%20b/%C3%A9%2C1.cl");
  EXPECT_EQ(place["region"], (json{{"startLine", 1}, {"startColumn", 48}}));
  EXPECT_EQ(run["results"][0]["relatedLocations"].size(), 2U);
  EXPECT_THAT(run["results"][1]["message"]["text"].get<std::string>(), HasSubstr("100% {{0}}"));

  const std::string annotations = clpc({"check", "a b/é,1.cl", "--format=github"}).out;
  EXPECT_THAT(
      annotations,
      testing::StartsWith("::warning file=a b/é%2C1.cl,line=1,col=48,title=divergent-barrier::"));
  EXPECT_THAT(annotations, HasSubstr("::100%25 {0}%0Aprofiles: desktop%0Afix: "));
  EXPECT_EQ(std::count(annotations.begin(), annotations.end(), '\n'), 2);
}

TEST_F(CheckCommand, TheReportHasEachResourceBesideItsLimit) {
  write("k.cl", R"(constant short t[3] = {1};
    __attribute__((reqd_work_group_size(8, 4, 1)))
    kernel void k(char c, constant int* p, local int* q) { local int a[300]; *q = a[*p] + t[c]; })");
  EXPECT_EQ(clpc({"check", "k.cl", "--report", "--profile", "nvidia,embedded"}).out,
            "kernel   profile   local bytes     constant bytes  constant arguments  argument bytes "
            " work-group\n"
            "k.cl: k  nvidia    1200+ / 49152   6 / 65536       1 / 9               24 / 32764     "
            " 32 / 1024\n"
            "k.cl: k  embedded  1200+ / 1024 !  6 / 1024        1 / 4               12 / 256       "
            " 32 / 1 !\n");
}

TEST_F(CheckCommand, ADeviceListingIsAProfile) {
  REQUIRE_DRIVER("oclgrind");
  write("customer.json",
        "\xEF\xBB\xBF" + clpc({"devices", "--json"}, Driver::named("oclgrind").alone()).out);
  const json found = report(large, {"--profile", "customer.json"})["findings"];
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(found[0]["limits"][0], (json{{"profile", "Oclgrind Simulator (customer.json 0:0)"},
                                         {"used", 40000},
                                         {"limit", 32768}}));
  EXPECT_THAT(
      findings("kernel void k(global double* o, image2d_t i) {}", {"--profile", "customer.json"}),
      IsEmpty());
}

TEST_F(CheckCommand, AProfileOfOnesOwnChangesItsBase) {
  write("own.json", R"({"base": "embedded", "local_memory": 40000, "macros": {"SIZE": 10000}})");
  const std::string source =
      "kernel void k(global `long`int`* o) { local int a[SIZE]; *o = a[*o]; }";
  EXPECT_THAT(findings(with_side(source, false), {"--profile", "own.json"}), IsEmpty());
  EXPECT_THAT(findings(with_side(source, true), {"--profile", "own.json"}),
              ElementsAre("error missing-int64"));
}

TEST_F(CheckCommand, BadProfilesAreNamedWithTheirFault) {
  write("k.cl", fill_kernel);
  const std::pair<std::string, const char*> cases[] = {
      {"{", "parse error"},
      {"[]", "not a JSON object"},
      {"{}", "no 'language_versions'"},
      {R"({"platforms": []})", "lists no device"},
      {R"({"base": "amd", "local_memroy": 1})", "unknown key 'local_memroy'"},
      {R"({"base": "amd", "local_memory": -1})", "'local_memory' is not a whole number"},
      {R"({"base": "amd", "extensions": ["a,+b"]})", "is not a name"},
      {R"({"base": "amd", "macros": {"A": "1\n#error"}})", "one line of text"},
      {std::string(100000, '['), "nested too deeply"},
      {std::string(2 << 20, ' '), "larger than the limit"},
  };
  for (const auto& [text, message] : cases) {
    write("p.json", text);
    EXPECT_THAT(clpc({"check", "k.cl", "--profile", "p.json"}), FailsWith(2, message));
  }
  EXPECT_THAT(clpc({"check", "k.cl", "--profile", "nvida"}), FailsWith(2, "one of desktop, "));
}

TEST_F(CheckCommand, TheStampComesOnlyWithSuccessAndDependsOnAllThatWasRead) {
  write("k.cl", "#ifdef __NVPTX__\n#include \"a b.h\"\n#endif\n");
  write("a b.h", large);
  write("p.json", R"({"base": "nvidia"})");
  const Words command{"check", "k.cl",   "--stamp",     "ok",        "-MD",
                      "-t",    "native", "--no-source", "--profile", "p.json"};
  EXPECT_THAT(clpc(command), SucceedsSilently());
  EXPECT_EQ(read("ok.d"), "ok: \\\n  k.cl \\\n  a\\ b.h \\\n  p.json\n");
  run({"rm", "ok"});
  write("p.json", R"({"base": "nvidia", "local_memory": 1})");
  EXPECT_THAT(clpc(command), FailsWith(1, "local-memory"));
  EXPECT_THAT(files(), Not(testing::Contains("ok")));
  EXPECT_THAT(clpc({"check", "k.cl", "--profile=nvidia", "-o", "a b.h"}),
              FailsWith(2, "also an input"));
  EXPECT_EQ(read("a b.h"), large);
}

TEST_F(CheckCommand, EachVariantIsCheckedWithEachVendorsDefinitions) {
  const json found = report(R"(
    #ifndef SCALE
    #define SCALE 1
    #endif
    kernel void k(global int* o) { local int a[N * SCALE]; *o = a[*o]; })",
                            {"--variant", "N=1,9000,12000", "--vendor-define", "amd:SCALE=2",
                             "--profile", "nvidia,amd"})["findings"];
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(found[0]["variants"], (json{"N=9000", "N=12000"}));
  EXPECT_EQ(found[0]["limits"],
            json::parse(R"([{"profile": "amd", "used": 96000, "limit": 65536}])"));
}

TEST_F(CheckCommand, ACompileHoldsKernelsToTheLimitsOfItsDevices) {
  REQUIRE_DRIVER("oclgrind");
  const Variables oclgrind = Driver::named("oclgrind").alone();
  write("k.cl", large);
  EXPECT_THAT(clpc({"k.cl", "-o", "k.clpb"}), SucceedsSilently());
  EXPECT_THAT(clpc({"k.cl", "-o", "k.clpb", "-t", "native"}, oclgrind),
              SucceedsSaying("40000 bytes of local memory; the limit is 32768 on Oclgrind"));
  EXPECT_THAT(clpc({"k.cl", "-o", "k.clpb", "-t", "native", "-Werror=local-memory"}, oclgrind),
              FailsWith(1, "error: "));
  EXPECT_THAT(clpc({"k.cl", "-o", "k.clpb", "-t", "native", "-Wno-local-memory"}, oclgrind),
              SucceedsSilently());
}

TEST_F(CheckCommand, ACompileForAGpuHasTheErrorsOfItsVendorsProfile) {
  write("k.cl", "kernel void k(global int* o) { local int a[N]; a[o[1]] = 1; *o = a[*o]; }");
  const auto compile = [&](const std::string& targets, const std::string& count) {
    return clpc({"k.cl", "-t", targets, "-DN=" + count, "-o", "k.clpb"});
  };
  EXPECT_THAT(compile("nvidia:sm_90", "12288"), Succeeds());
  EXPECT_THAT(compile("nvidia:sm_90,amd:gfx1030", "12289"),
              FailsWith(1, "49156 bytes of local memory; the limit is 49152 on nvidia:sm_90 ["));
  EXPECT_THAT(compile("amd:gfx1030,intel:tgllp", "16385"),
              FailsWith(1, "the limit is 65536 on amd:gfx1030, 65536 on intel:tgllp ["));
  write("k.cl",
        "int f(int x) { return x ? f(x - 1) : N; } kernel void k(global int* o) { *o = f(*o); }");
  EXPECT_THAT(compile("nvidia:sm_90", "1"), FailsWith(1, "error: OpenCL forbids recursion"));
}

TEST_F(CheckCommand, ACompileOnlyWarnsOfWhatDriversMayRun) {
  write("k.cl", R"(inline int f(int x) { return x < 2 ? 1 : x * f(x - 1); }
                   kernel void k(global float* o) { *o = f(*o * 0.1); })");
  const test::Run result = clpc({"k.cl", "-o", "k.clpb", "-Werror"});
  EXPECT_THAT(result, Succeeds());
  EXPECT_THAT(result.err, HasSubstr("warning: OpenCL forbids recursion, and 'f' calls itself"));
  EXPECT_THAT(result.err, Not(testing::ContainsRegex("plain-inline|double-literal")));
  EXPECT_THAT(clpc({"k.cl", "-o", "k.clpb", "-Werror=recursion"}), FailsWith(1, "[-Wrecursion]"));
}

TEST_F(CheckCommand, AFileThatCannotBeReadDoesNotStopTheOthers) {
  write("k.cl", literal);
  const test::Run result = clpc({"check", "missing.cl", "k.cl"});
  EXPECT_THAT(result, FailsWith(2, "missing.cl: error: "));
  EXPECT_THAT(result.err, HasSubstr("1 error and 1 warning."));
}

}  // namespace
}  // namespace clpc::test

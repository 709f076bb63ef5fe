// Messages that must say what to do, and what headers and programs tell of their kernels.
#include <nlohmann/json.hpp>

#include "support/workspace.hpp"

namespace clpc::test {
namespace {

using CompilerAdvice = CommandTest;

TEST_F(CompilerAdvice, AnUnknownCommandGetsTheListOfCommands) {
  EXPECT_THAT(clpc({"inspcet", "k.clpb", "--json"}),
              FailsWith(2, "'inspcet' is neither a command nor a file; the commands are check, "));
  write("plain", fill_kernel);
  EXPECT_THAT(clpc({"plain", "-o", "k.clpb"}), Succeeds());
}

TEST_F(CompilerAdvice, ThatOnATemplateWhichIsNotInstantiatedWorks) {
  const std::string pair = "template <class T> struct Pair { T a, b; };\n";
  const std::string kernel = "kernel void k(global Pair<float>* p) { p->a = 1; }\n";
  const std::string advice = "static_assert(sizeof(Pair<float>));";
  write("k.clcpp", pair + kernel);
  EXPECT_THAT(clpc({"k.clcpp", "-o", "k.hpp"}),
              FailsWith(1, "put '" + advice + "' before the kernel"));
  EXPECT_THAT(clpc({"check", "k.clcpp"}), FailsWith(1, advice));
  write("k.clcpp", pair + advice + kernel);
  EXPECT_THAT(clpc({"k.clcpp", "-o", "k.hpp"}), SucceedsSilently());
}

TEST_F(CompilerAdvice, CheckShowsTheMacrosThatAnErrorComesFrom) {
  write("k.cl",
        "#define INNER(x) (x + nothing)\n#define OUTER INNER(1)\nkernel void k(global int* p) { *p "
        "= OUTER; }\n");
  EXPECT_THAT(clpc({"check", "k.cl"}).err,
              testing::ContainsRegex("k.cl:2:15: note: expanded from macro 'OUTER'.*k.cl:1:23: "
                                     "note: expanded from macro 'INNER'"));
}

TEST_F(CompilerAdvice, LlvmsTextGoesToAFileThatIsNamedSo) {
  write("k.cl", fill_kernel);
  ASSERT_THAT(clpc({"-emit-llvm", "k.cl", "-o", "k.ll"}), Succeeds());
  EXPECT_THAT(read("k.ll"), HasSubstr("define dso_local spir_kernel void @fill("));
  ASSERT_THAT(clpc({"-emit-llvm", "k.cl", "-o", "k.bc"}), Succeeds());
  EXPECT_THAT(read("k.bc"), testing::StartsWith("BC"));
}

TEST_F(CompilerAdvice, ADocCommentIsTextInTheHeaderAndNotInTheBundle) {
  write("k.cl",
        "/// Fills, caf\xE9 */ ?\?/\r\n/// \\param value what /* with\r\n"
        "__attribute__((reqd_work_group_size(8, 2, 1)))\r\n" +
            std::string{fill_kernel});
  write("use.cpp",
        "#include \"k.hpp\"\nstatic_assert(kernels::k::Program::fill_group_size[1] == 2);\n");
  write("use.c", "#include \"k.h\"\n");
  for (const char* cache : {"cache", "cache"}) {
    for (const char* header : {"k.hpp", "k.h"}) {
      ASSERT_THAT(clpc({"k.cl", "-w", "--no-compress", "-o", header, "--data", "data.c"},
                       {{"CLPC_CACHE_DIR", path(cache)}}),
                  Succeeds());
      EXPECT_THAT(read(header), HasSubstr(" @param value what / * with\n"));
      EXPECT_THAT(read(header), HasSubstr("Runs in work-groups of 8x2."));
      EXPECT_THAT(read("data.c"), Not(HasSubstr("Fills")));
    }
  }
  EXPECT_THAT(
      run({"g++", "-std=c++17", "-Wall", "-Werror", "-fsyntax-only", public_headers(), "use.cpp"}),
      SucceedsSilently());
  EXPECT_THAT(
      run({"gcc", "-std=c99", "-Wall", "-Werror", "-fsyntax-only", public_headers(), "use.c"}),
      SucceedsSilently());
}

TEST_F(CompilerAdvice, InspectFindsTheBundlesInAProgram) {
  const test::Run result = clpc({"inspect", built("tests/clpc_device_tests"), "--json"});
  std::set<std::string> names;
  const auto report = nlohmann::json::parse(result.out);
  for (const nlohmann::json& bundle : report["bundles"]) {
    names.insert(bundle["name"].get<std::string>());
  }
  EXPECT_THAT(names, testing::IsSupersetOf({"typed", "pictures", "classes"}));
  EXPECT_THAT(clpc({"inspect", built("kernels/square"), "--disassemble", "source"}).out,
              HasSubstr("kernel void square("));
  EXPECT_THAT(clpc({"inspect", built("bin/clpc-device")}), FailsWith(2, "has none inside"));
}

}  // namespace
}  // namespace clpc::test

#include <filesystem>

#include "support/drivers.hpp"

namespace clpc::test {
namespace {

using testing::ElementsAre;

class CommandLine : public CommandTest {
 protected:
  void SetUp() override { write("fill.cl", fill_kernel); }
};

struct Mistake {
  const char* name;
  const char* source;
  Words arguments;
  int status;
  const char* message;
};

class Mistakes : public CommandTest, public testing::WithParamInterface<Mistake> {};

TEST_P(Mistakes, NameTheCauseAndLeaveTheOldOutput) {
  write("k.cl", GetParam().source);
  write("k.hpp", "the old header");
  Words arguments{"k.cl", "-MD"};
  arguments.insert(arguments.end(), GetParam().arguments.begin(), GetParam().arguments.end());
  if (std::count(arguments.begin(), arguments.end(), "-o") == 0) {
    arguments.insert(arguments.begin(), {"-o", "k.hpp"});
  }
  EXPECT_THAT(clpc(arguments), FailsWith(GetParam().status, GetParam().message));
  EXPECT_THAT(files(), ElementsAre("k.cl", "k.hpp"));
  EXPECT_EQ(read("k.hpp"), "the old header");
}

const Mistake mistakes[] = {
    {"Syntax", "kernel void k() {\n  int x = 1\n}", {}, 1, "k.cl:2:12: error: expected ';'"},
    {"MissingInclude", "#include \"gone.h\"\n", {}, 1, "'gone.h' file not found"},
    {"NoKernel", "int f(void) { return 1; }", {}, 1, "'k.cl' has no kernel"},
    {"OnlyDeclared", "kernel void k(void);", {}, 1, "'k.cl' has no kernel"},
    {"Empty", "", {}, 1, "'k.cl' has no kernel"},
    {"Utf16", "\xFF\xFEk", {}, 1, "saved as UTF-16"},
    {"WarningAsError",
     "kernel void k() { int unused; }",
     {"-Wall", "-Werror"},
     1,
     "unused variable"},
    {"NewerLanguage", "global int n; kernel void k() {}", {}, 1, "constant address space"},
    {"IncludesItself", "#include \"k.cl\"\n", {}, 1, "nested too deeply"},
    {"UnknownOption", fill_kernel, {"--frobnicate"}, 2, "unknown option '--frobnicate'"},
    {"UnknownShortOption", fill_kernel, {"-fast"}, 2, "unknown option '-fast'"},
    {"UnknownOpenCLOption", fill_kernel, {"-cl-turbo"}, 2, "unknown option '-cl-turbo'"},
    {"UnknownLanguage", fill_kernel, {"-cl-std=CL9"}, 2, "unknown language '-cl-std=CL9'"},
    {"UnknownTarget", fill_kernel, {"-t", "spirv,vulkan"}, 2, "unknown target 'vulkan'"},
    {"UnknownVersion", fill_kernel, {"-t", "spirv:1.9"}, 2, "SPIR-V version '1.9'"},
    {"UnknownOutput", fill_kernel, {"-o", "k.exe"}, 2, "extension of 'k.exe'"},
    {"NoValue", fill_kernel, {"-I"}, 2, "'-I' needs a value"},
    {"BadMacro", fill_kernel, {"-D1x=2"}, 2, "cannot define '1x'"},
    {"MacroOfTwoLines", fill_kernel, {"-DX=1\n#error"}, 2, "not one line"},
    {"BadNamespace", fill_kernel, {"--namespace", "a{}"}, 2, "'a{}' cannot be a namespace"},
    {"BadLocalSize", fill_kernel, {"--local-size", "fill=0x4"}, 2, "not 'fill=0x4'"},
    {"LocalSizeOfNothing",
     fill_kernel,
     {"--local-size", "fil=4"},
     2,
     "'fil', which is not a kernel"},
    {"BadSelector", fill_kernel, {"-t", "native:colour=red"}, 2, "'colour=red'"},
    {"NoSuchDevice", fill_kernel, {"-t", "native:vendor=nobody"}, 2, "no OpenCL device matches"},
    {"MissingFolder", fill_kernel, {"-o", "no/k.hpp"}, 2, "cannot write 'no/k.hpp': No such file"},
    {"UnwritableData", fill_kernel, {"--data", "no/k.cpp"}, 2, "cannot write 'no/k.cpp'"},
    {"OverwritesInput", fill_kernel, {"-MF", "k.cl"}, 2, "it is also the input"},
    {"OverwritesInclude",
     "#ifdef OTHER\n#include \"k.hpp\"\n#endif\nkernel void k() {}",
     {},
     2,
     "'k.cl' includes it"},
};

INSTANTIATE_TEST_SUITE_P(, Mistakes, testing::ValuesIn(mistakes),
                         [](const auto& each) { return each.param.name; });

TEST_F(CommandLine, MissingInputIsASetupError) {
  EXPECT_THAT(clpc({"gone.cl", "-o", "x.hpp"}),
              FailsWith(2, "cannot read 'gone.cl': No such file"));
  EXPECT_THAT(clpc({}), FailsWith(2, "no input file"));
  EXPECT_THAT(clpc({"fill.cl"}), FailsWith(2, "no output"));
}

TEST_F(CommandLine, OutputThatIsAFolderIsRefused) {
  write("x.hpp/keep", "");
  EXPECT_THAT(clpc({"fill.cl", "-o", "x.hpp"}), FailsWith(2, "it is a folder"));
}

TEST_F(CommandLine, HelpAndVersionSucceed) {
  EXPECT_THAT(clpc({"--help"}).out, HasSubstr("-cl-std=VERSION"));
  EXPECT_THAT(clpc({"merge", "--help"}).out, HasSubstr("Joins bundles"));
  EXPECT_THAT(clpc({"--version"}).out, testing::StartsWith("clpc "));
  EXPECT_THAT(clpc({"targets"}).out, HasSubstr("native[:SELECTOR]"));
}

TEST_F(CommandLine, WarningsAreClangsAndShownOnce) {
  write("k.cl", "kernel void k() { int unused; }");
  const test::Run run = clpc({"k.cl", "-Wall", "-t", "spirv,spirv32", "-o", "k.clpb"});
  EXPECT_THAT(run,
              SucceedsSaying("k.cl:1:23: warning: unused variable 'unused' [-Wunused-variable]"));
  EXPECT_EQ(run.err.find("warning:"), run.err.rfind("warning:"));
  EXPECT_THAT(clpc({"k.cl", "-Wall", "-w", "-o", "k.clpb"}), SucceedsSilently());
}

TEST_F(CommandLine, BareSpirvIsVersionOneUnlessNamed) {
  const auto version = [&](Words arguments) {
    arguments.insert(arguments.end(), {"fill.cl", "-o", "x.spv"});
    EXPECT_THAT(clpc(arguments), SucceedsSilently());
    EXPECT_THAT(run({"spirv-val", "x.spv"}), Succeeds());
    return read("x.spv").at(5);
  };
  EXPECT_EQ(version({}), 0);
  EXPECT_EQ(version({"-t", "spirv"}), 0);
  EXPECT_EQ(version({"-t", "spirv:1.2"}), 2);
}

TEST_F(CommandLine, BatchGoesOnAfterAFailure) {
  write("bad.cl", "oops");
  write("more/other.cl", fill_kernel);
  EXPECT_THAT(clpc({"bad.cl", "fill.cl", "more/other.cl", "--out-dir", "out", "--emit", "clpb",
                    "-j2", "-MD"}),
              FailsWith(1, "bad.cl:1:1: error"));
  EXPECT_THAT(files(), ElementsAre("bad.cl", "fill.cl", "more/other.cl", "out/fill.clpb",
                                   "out/fill.d", "out/other.clpb", "out/other.d"));
}

TEST_F(CommandLine, BatchRefusesEqualStems) {
  write("more/fill.cl", fill_kernel);
  EXPECT_THAT(clpc({"fill.cl", "more/fill.cl", "--out-dir", "out", "--emit", "hpp"}),
              FailsWith(2, "would both be written to 'out/fill.hpp'"));
}

TEST_F(CommandLine, ResponseFilesHoldQuotedOptions) {
  write("k.cl", "#if SUM != 3\n#error\n#endif\nkernel void k() {}");
  write("options", "\xEF\xBB\xBF\"-DSUM=1 + 2\"\r\n-o 'my k.clpb'");
  EXPECT_THAT(clpc({"@options", "k.cl"}), SucceedsSilently());
  EXPECT_THAT(files(), testing::Contains("my k.clpb"));
}

TEST_F(CommandLine, MakeRebuildsAfterAHeaderChangesInAnyBranch) {
  write("my #1 $ dir/other.h", "");
  write("k.cl",
        std::string{"#ifdef cl_no_such\n#include \"my #1 $ dir/other.h\"\n#endif\n"} + fill_kernel);
  write("Makefile", "k.clpb: k.cl\n\t\"$(CLPC)\" -MD -MP $< -o $@\n-include k.d\n");
  const Variables tool{{"CLPC", built("bin/clpc")}};
  ASSERT_THAT(run({"make"}, tool), Succeeds());
  EXPECT_EQ(run({"make", "-q"}, tool).status, 0);
  std::filesystem::last_write_time(
      path("my #1 $ dir/other.h"),
      std::filesystem::last_write_time(path("k.clpb")) + std::chrono::seconds{2});
  EXPECT_EQ(run({"make", "-q"}, tool).status, 1);
}

TEST_F(CommandLine, EditingABodyLeavesASplitHeaderAlone) {
  const Words command{"fill.cl", "-o", "fill.hpp", "--data", "fill.cpp"};
  ASSERT_THAT(clpc(command), Succeeds());
  const auto written = std::filesystem::last_write_time(path("fill.hpp"));
  const std::string data = read("fill.cpp");
  write("fill.cl", "kernel void fill(global int* out, int value) { out[0] = -value; }");
  ASSERT_THAT(clpc(command), Succeeds());
  EXPECT_EQ(std::filesystem::last_write_time(path("fill.hpp")), written);
  EXPECT_NE(read("fill.cpp"), data);
}

TEST_F(CommandLine, CrashWhileParsingNamesTheFile) {
  write("k.cl", "#pragma clang __debug crash\n");
  EXPECT_THAT(clpc({"k.cl", "-o", "k.clpb"}),
              FailsWith(1, "while reading 'k.cl' for any target, Clang crashed"));
}

TEST_F(CommandLine, WhatATargetCannotBuildIsAnErrorOnlyIfItWasAskedFor) {
  write("k.cl",
        "kernel void k(global ulong* out) { out[0] = (ulong)__builtin_return_address(0); }");
  const auto is_refused = FailsWith(1, "k.cl:1:52: error: cannot translate 'llvm.returnaddress'");
  EXPECT_THAT(clpc({"k.cl", "-t", "spirv:1.4", "-o", "k.clpb"}), is_refused);
  EXPECT_THAT(clpc({"k.cl", "--no-source", "-o", "k.clpb"}), is_refused);
  EXPECT_THAT(clpc({"k.cl", "-o", "k.spv"}), is_refused);
  EXPECT_THAT(files(), ElementsAre("fill.cl", "k.cl"));

  EXPECT_THAT(clpc({"k.cl", "-o", "k.clpb"}),
              SucceedsSaying("warning: cannot build 'k.cl' for spirv:1.4"));
  const std::string listing = clpc({"inspect", "k.clpb"}).out;
  EXPECT_THAT(listing, HasSubstr("source"));
  EXPECT_THAT(listing, Not(HasSubstr("spirv")));
}

TEST_F(CommandLine, FilesAsPeopleSaveThemGiveTheSameBundle) {
  const auto bundle = [&](const std::string& header, const std::string& source) {
    write("é x/k.h", header);
    write("é x/k.cl", source);
    EXPECT_THAT(clpc({"é x/k.cl", "-o", "k.clpb"}), SucceedsSilently());
    return read("k.clpb");
  };
  EXPECT_EQ(
      bundle("#define V \\\n 7\n", "#include \"k.h\"\nkernel void k(global int* p) { *p = V; }\n"),
      bundle("\xEF\xBB\xBF#define V \\\r\n 7",
             "\xEF\xBB\xBF#include \"k.h\"\r\nkernel void k(global int* p) { *p = V; }"));
}

}  // namespace
}  // namespace clpc::test

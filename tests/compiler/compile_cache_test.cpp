// The compile cache gives what compiling would, and needs no compiler for it.
#include <filesystem>

#include "base/files.hpp"
#include "base/text.hpp"
#include "support/drivers.hpp"

namespace clpc::test {
namespace {

namespace fs = std::filesystem;

class CompileCache : public CommandTest {
 protected:
  void SetUp() override {
    write("k.cl",
          "#include <value.h>\n#include NAMED\n"
          "kernel void k(global int* p) { int unused; *p = VALUE + OTHER; }");
    write("second/value.h", "#define VALUE 1");
    write("second/other.h", "#define OTHER 1");
  }

  /// Whether it came from the cache. Either way it must give what it would without one.
  bool hits(Words options = {}) const {
    options.insert(options.end(), {"k.cl", "-Ifirst", "-Isecond", "-DNAMED=<other.h>", "-Wall",
                                   "-tspirv:1.0", "-MD", "-o", "k.clpb"});
    Variables uncached = variables;
    uncached["CLPC_CACHE_DIR"] = "";
    const test::Run fresh = clpc(options, uncached);
    EXPECT_THAT(fresh, Succeeds());
    const std::string expected = read("k.clpb") + read("k.d");
    fs::remove(path("k.clpb"));
    const test::Run cached = clpc(options, variables);
    EXPECT_THAT(cached.err, testing::EndsWith(fresh.err));
    EXPECT_TRUE(read("k.clpb") + read("k.d") == expected);
    return base::contains(cached.err, "taken from the compile cache");
  }

  Variables variables{{"CLPC_CACHE_DIR", path("cache")}, {"CLPC_LOG", "1"}};
};

TEST_F(CompileCache, GivesTheSameBundleWarningsAndDepfile) {
  EXPECT_FALSE(hits());
  EXPECT_TRUE(hits());
  EXPECT_TRUE(hits({"-ffile-prefix-map=/another/build=."}));
  EXPECT_FALSE(hits({"--no-cache"}));
  for (const char* option :
       {"-DX", "-O0", "-w", "-g", "-cl-std=CL3.0", "-cl-mad-enable", "-cl-ext=-all", "-tspirv:1.2",
        "--no-source", "--name=n", "--variant=V=1,2", "--vendor-define=amd:X", "--local-size=k=4",
        "-includesecond/value.h", "-ffile-prefix-map=second=2"}) {
    EXPECT_FALSE(hits({option})) << option;
  }
}

TEST_F(CompileCache, NoticesEveryFileThatAnIncludeWouldFind) {
  EXPECT_FALSE(hits());
  for (const auto& [name, text] : {std::pair{"second/value.h", "#define VALUE 2"},
                                   {"second/other.h", "#define OTHER 2"},
                                   {"first/value.h", "#define VALUE 3"},
                                   {"first/other.h", "#define OTHER 3"}}) {
    const auto time = fs::last_write_time(path("second/other.h"));
    write(name, text);
    fs::last_write_time(path(name), time);
    EXPECT_FALSE(hits()) << name;
  }
  write("first/value.h",
        "#define HAS(x) __has_include(x)\n#if HAS(<new.h>)\n#define VALUE 4\n"
        "#else\n#define VALUE 5\n#endif");
  EXPECT_FALSE(hits());
  write("first/new.h", "");
  EXPECT_FALSE(hits());
}

TEST_F(CompileCache, NoticesTwoHeadersBecomingOneFile) {
  const char* header = "#pragma once\n#ifdef VALUE\n#define OTHER 2\n#endif\n#define VALUE 1\n";
  write("k.cl",
        "#include <value.h>\n#include NAMED\n#ifndef OTHER\n#define OTHER 1\n#endif\n"
        "kernel void k(global int* p) { *p = OTHER; }");
  write("second/value.h", header);
  write("second/other.h", header);
  EXPECT_FALSE(hits());
  fs::remove(path("second/other.h"));
  fs::create_hard_link(path("second/value.h"), path("second/other.h"));
  EXPECT_FALSE(hits());
  EXPECT_THAT(read("k.d"), testing::AllOf(HasSubstr("value.h"), HasSubstr("other.h")));
}

TEST_F(CompileCache, NoticesEveryDriversVariablesAndEveryAmdLibrary) {
  write("k.cl", fill_kernel);
  const auto misses = [&](const std::string& target) {
    const test::Run result = clpc({"k.cl", "-t", target, "-o", "k.clpb"}, variables);
    EXPECT_THAT(result, Succeeds());
    return base::contains(result.err, "not in the compile cache");
  };
  EXPECT_TRUE(misses("native"));
  for (const char* name :
       {"CLOVER_EXTRA_BUILD_OPTIONS", "CLVK_SPIRV_ARCH", "HSA_OVERRIDE_GFX_VERSION"}) {
    variables[name] = "1";
    EXPECT_TRUE(misses("native")) << name;
  }
  ASSERT_THAT(run({"sh", "-c", "mkdir rocm && cp -rL /usr/lib/*/amdgcn rocm"}), Succeeds());
  variables["ROCM_PATH"] = path("rocm");
  EXPECT_TRUE(misses("amd:gfx1030"));
  EXPECT_FALSE(misses("amd:gfx1030"));
  write("rocm/amdgcn/bitcode/oclc_daz_opt_off.bc", read("rocm/amdgcn/bitcode/oclc_daz_opt_on.bc"));
  EXPECT_TRUE(misses("amd:gfx1030"));
}

TEST_F(CompileCache, AnotherClpcOrADamagedEntryMisses) {
  EXPECT_FALSE(hits());
  for (const fs::directory_entry& entry : fs::directory_iterator{path("cache/compile")}) {
    fs::resize_file(entry.path(), entry.file_size() - 1);
  }
  EXPECT_FALSE(hits());

  write("k.cl", fill_kernel);
  fs::copy_file(built("bin/clpc"), path("clpc"));
  ASSERT_THAT(run({built("bin/clpc"), "k.cl", "-o", "k.clpb"}, variables), Succeeds());
  const Words copy{"./clpc", "k.cl", "-o", "k.clpb"};
  EXPECT_THAT(run(copy, variables), SucceedsSaying("taken from the compile cache"));
  fs::resize_file(path("clpc"), fs::file_size(path("clpc")) + 1);
  EXPECT_THAT(run(copy, variables), SucceedsSaying("not in the compile cache"));
}

TEST_F(CompileCache, BuildsShareItAtOnceAndTheCommandClearsIt) {
  write("k.cl", fill_kernel);
  ASSERT_THAT(clpc({"k.cl", "-o", "expected.clpb", "--no-cache"}), Succeeds());
  ASSERT_THAT(
      run({"sh", "-c", R"(seq 12 | xargs -P6 -I{} "$0" k.cl -o {}.clpb)", built("bin/clpc")},
          variables),
      Succeeds());
  for (int i = 1; i <= 12; ++i) {
    EXPECT_TRUE(read(std::to_string(i) + ".clpb") == read("expected.clpb"));
  }
  EXPECT_THAT(clpc({"cache"}, variables).out, HasSubstr("compile  2 entries, "));
  write("cache/machine/" + std::string(32, '0') + ".entry", "x");
  fs::permissions(path("cache/machine"), fs::perms::owner_all);
  EXPECT_THAT(clpc({"cache"}, variables).out, HasSubstr("machine  1 entry, "));
  EXPECT_THAT(clpc({"cache", "--clear"}, variables).out,
              testing::ContainsRegex("compile  0 entries.*\nmachine  0 entries"));
}

TEST_F(CompileCache, AChangedDriverRenewsNativeImages) {
  REQUIRE_DRIVER("oclgrind");
  const fs::path registered =
      *fs::directory_iterator{Driver::named("oclgrind").alone().at("OCL_ICD_VENDORS")};
  const std::string library = base::trimmed(base::read_file(registered));
  write("drivers/one.icd", path("driver é.so"));
  fs::copy_file(library, path("driver é.so"));
  write("k.cl", fill_kernel);
  write("Makefile", "k.clpb: k.cl\n\t\"$(CLPC)\" -t native -MD $< -o $@\n-include k.d\n");
  write("build.ninja",
        "rule clpc\n  command = \"$$CLPC\" -t native -MD $in -o $out\n"
        "  depfile = n.d\n  deps = gcc\nbuild n.clpb: clpc k.cl\n");
  variables.insert({{"CLPC", built("bin/clpc")}, {"OCL_ICD_VENDORS", path("drivers")}});

  const auto expect_one_build = [&](const char* why) {
    SCOPED_TRACE(why);
    EXPECT_THAT(run({"make"}, variables), SucceedsSaying("not in the compile cache"));
    EXPECT_THAT(run({"ninja"}, variables).out, HasSubstr("taken from the compile cache"));
    EXPECT_EQ(run({"make", "-q"}, variables).status, 0);
    EXPECT_THAT(run({"ninja"}, variables).out, HasSubstr("no work to do"));
  };
  expect_one_build("first");
  fs::last_write_time(path("driver é.so"), fs::file_time_type::clock::now());
  expect_one_build("upgraded");
  fs::rename(path("driver é.so"), path("next.so"));
  write("drivers/one.icd", path("next.so"));
  expect_one_build("replaced");
}

TEST_F(CompileCache, NoticesAHeaderAfterAMessageThatLooksLikeAComment) {
  write("second/value.h", "#warning see kernels/*.cl\n#include \"deep.h\"\n/* the value */\n");
  write("second/deep.h", "#define VALUE 1");
  EXPECT_FALSE(hits());
  EXPECT_TRUE(hits());
  write("second/deep.h", "#define VALUE 2");
  EXPECT_FALSE(hits());
  write("second/deep.h", "#define VALUE 1");
  EXPECT_TRUE(hits());
}

TEST_F(CompileCache, NoticesTheDateAResponseFileAndADevicesFile) {
  write("second/value.h", "#define VALUE __DATE__[10]");
  write("options", "-DX");
  EXPECT_FALSE(hits({"@options"}));
  EXPECT_TRUE(hits({"@options"}));
  write("options", "-DX -O1");
  EXPECT_FALSE(hits({"@options"}));
  variables["SOURCE_DATE_EPOCH"] = "1000000000";
  EXPECT_FALSE(hits({"@options"}));

  write("k.cl", "kernel void k(global int* p) { local int a[999]; a[*p] = 1; *p = *a; }");
  const Words command{"k.cl", "-tdevice:lab.json", "-Werror=local-memory", "-o", "k.clpb"};
  write("lab.json", R"({"base": "mali"})");
  ASSERT_THAT(clpc(command, variables), Succeeds());
  EXPECT_THAT(clpc(command, variables).err, HasSubstr("taken from the compile cache"));
  write("lab.json", R"({"base": "mali", "local_memory": 1024})");
  EXPECT_THAT(clpc(command, variables), FailsWith(1, "local memory"));
}

/// The assembler stands in for an editor that saves in the middle of a compilation.
TEST_F(CompileCache, KeepsWhatWasCompiledIfFilesChangeMeanwhile) {
  write("one.h", "#define VALUE 1");
  write("two.h", "#define VALUE 2");
  write("tools/ptxas", R"(#!/bin/sh
    [ "$1" = --help ] && exec echo "'sm_90'"
    eval "$EDIT"
    for word; do [ "$last" = -o ] || [ "$last" = --output-file ] && echo >"$word"; last=$word; done
    true)");
  fs::permissions(path("tools/ptxas"), fs::perms::owner_all);
  const Words options{"-tnvidia:sm_90", "--ptxas=tools/ptxas"};
  Words command{"k.cl", "-Ifirst", "-Isecond", "-DNAMED=<other.h>", "-Wall", "-o", "k.clpb"};
  command.insert(command.end(), options.begin(), options.end());
  command.emplace_back("-tspirv:1.0");
  for (const char* edit : {"ln -sf ../two.h first/value.h", "rm -f first/value.h"}) {
    fs::remove_all(path("cache"));
    fs::remove_all(path("first"));
    fs::create_directory(path("first"));
    fs::create_symlink("../one.h", path("first/value.h"));
    Variables editing = variables;
    editing["EDIT"] = edit;
    ASSERT_THAT(clpc(command, editing), Succeeds());
    EXPECT_FALSE(hits(options)) << edit;
    EXPECT_TRUE(hits(options)) << edit;
  }
}

TEST_F(CompileCache, AHitLoadsNoLlvmInAnyFolderOrForAnyTarget) {
  write("k.cl", fill_kernel);
  const auto build_in = [&](const std::string& folder, const Words& options) {
    fs::create_directory(path(folder));
    Words command{path("k.cl"), "-ffile-prefix-map=" + path(folder) + "/=", "-MD"};
    command.insert(command.end(), options.begin(), options.end());
    command.back() = path(folder) + "/" + command.back();
    return clpc(command, variables);
  };
  variables["LD_DEBUG"] = "files";
  for (const Words& options :
       {Words{"-tspirv,nvidia:sm_90,amd:gfx1030,intel:tgllp", "-o", "k.hpp"},
        Words{"-tamd:gfx1030", "-g", "-o", "k.hsaco"}, Words{"--emit=h", "--out-dir", "out"}}) {
    EXPECT_THAT(build_in("one", options).err, HasSubstr("libLLVM"));
    const test::Run again = build_in("two", options);
    EXPECT_THAT(again, Succeeds());
    EXPECT_THAT(again.err, testing::AllOf(HasSubstr("libc.so"), Not(HasSubstr("libLLVM"))));
  }
  for (const std::string name : {"k.hpp", "k.hsaco", "out/k.h"}) {
    EXPECT_TRUE(read("one/" + name) == read("two/" + name)) << name;
  }
  EXPECT_THAT(read("two/k.d"), HasSubstr("two/k.hsaco"));
}

TEST_F(CompileCache, AHitLeavesAnUnchangedHeaderAloneAndRefusesBadOutputs) {
  write("k.cl", fill_kernel);
  fs::create_directory(path("out"));
  const Words command{"k.cl", "-o", "out/k.hpp", "--data", "out/k.cpp"};
  ASSERT_THAT(clpc(command, variables), Succeeds());
  const auto earlier = fs::file_time_type::clock::now() - std::chrono::hours{1};
  fs::last_write_time(path("out/k.hpp"), earlier);
  fs::last_write_time(path("out/k.cpp"), earlier);
  EXPECT_THAT(clpc(command, variables).err, HasSubstr("taken from the compile cache"));
  EXPECT_EQ(fs::last_write_time(path("out/k.hpp")), earlier);
  EXPECT_GT(fs::last_write_time(path("out/k.cpp")), earlier);

  fs::rename(path("k.cl"), path("out/k.cpp"));
  fs::create_symlink("out/k.cpp", path("k.cl"));
  EXPECT_THAT(clpc(command, variables), FailsWith(2, "it is also the input"));
  EXPECT_EQ(read("k.cl"), fill_kernel);
}

TEST_F(CompileCache, NoticesAnotherCompilerLibrary) {
  write("empty.c", "");
  ASSERT_THAT(run({"gcc", "-shared", "empty.c", "-o", "library.so"}), Succeeds());
  EXPECT_FALSE(hits());
  variables["LD_PRELOAD"] = path("library.so");
  EXPECT_FALSE(hits());
  EXPECT_TRUE(hits());
  fs::last_write_time(variables["LD_PRELOAD"], fs::file_time_type::clock::now());
  EXPECT_FALSE(hits());
}

TEST_F(CompileCache, AResponseFileMayBeAPipeOrSavedInAnyWay) {
  write("k.cl", "kernel void k(global int* p) { *p = sizeof VALUE; }");
  ASSERT_THAT(clpc({"k.cl", "-DVALUE=\"é b\"", "-o", "expected.clpb"}), Succeeds());
  write("options", "\xEF\xBB\xBF'-DVALUE=\"é b\"'\r\n");
  ASSERT_THAT(run({"sh", "-c", "tail -c +4 options | iconv -f UTF-8 -t UTF-16 >wide"}), Succeeds());
  for (const std::string word : {"@options", "@wide", "@<(cat options)"}) {
    ASSERT_THAT(run({"bash", "-c", "\"$0\" k.cl -o k.clpb " + word, built("bin/clpc")}, variables),
                Succeeds());
    EXPECT_TRUE(read("k.clpb") == read("expected.clpb")) << word;
  }
  write("options", "@options");
  EXPECT_THAT(clpc({"k.cl", "@options", "-o", "k.clpb"}), FailsWith(2, "names itself"));
}

}  // namespace
}  // namespace clpc::test

// What builds rely on: the same bytes again, the compile cache, depfiles and embedded bundles.
#include <filesystem>
#include <random>

#include "base/files.hpp"
#include "base/text.hpp"
#include "bundle/contents.hpp"
#include "support/drivers.hpp"

namespace clpc::test {
namespace {

namespace fs = std::filesystem;

class Rebuilds : public CommandTest {};

TEST_F(Rebuilds, BytesDoNotDependOnFolderTimeOrLocale) {
  const auto outputs = [&](const std::string& folder, const Variables& variables) {
    write(folder + "/lib/k.h",
          "static constant char stamp[] = __FILE__ __DATE__ __TIME__ __TIMESTAMP__;");
    write(folder + "/a.cl",
          "#include <k.h>\nkernel void a(global T* p) { *p = stamp[(int)*p] * 1.5f; }");
    write(folder + "/b.cl", "#include <k.h>\nkernel void b(global char* p) { *p = stamp[*p]; }");
    fs::last_write_time(path(folder + "/lib/k.h"),
                        fs::file_time_type::clock::now() - std::chrono::hours{folder.size()});
    const std::string root = path(folder) + "/";
    std::string all;
    for (const Words& inputs : {Words{root + "a.cl"}, Words{root + "a.cl", root + "b.cl"}}) {
      Words command{"-I",
                    root + "lib",
                    "-g",
                    "--variant=T=int,float",
                    "--vendor-define=amd:X",
                    "-tspirv:1.4",
                    "-ffile-prefix-map=" + root + "=",
                    "-o",
                    root + "k.hpp",
                    "--data",
                    root + "k.cpp"};
      command.insert(command.end(), inputs.begin(), inputs.end());
      EXPECT_THAT(clpc(command, variables), SucceedsSilently());
      all += read(folder + "/k.hpp") + read(folder + "/k.cpp");
    }
    return all;
  };
  EXPECT_TRUE(outputs("one", {{"TZ", "UTC0"}, {"LC_ALL", "C"}}) ==
              outputs("another é/place", {{"TZ", "JST-9"}, {"LC_ALL", "C.UTF-8"}}));
}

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
    const test::Run fresh = clpc(options, {{"CLPC_CACHE_DIR", ""}});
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

TEST_F(Rebuilds, DepfileListsResponseFiles) {
  write("k.cl", fill_kernel);
  write("outer.rsp", "@inner.rsp");
  write("inner.rsp", "-DX");
  const auto both = testing::AllOf(HasSubstr("outer.rsp"), HasSubstr("inner.rsp"));
  ASSERT_THAT(clpc({"k.cl", "@outer.rsp", "-o", "k.clpb", "-MD"}), Succeeds());
  EXPECT_THAT(read("k.d"), both);
  ASSERT_THAT(clpc({"check", "k.cl", "@outer.rsp", "--stamp", "ok", "-MD"}), Succeeds());
  EXPECT_THAT(read("ok.d"), both);
}

TEST_F(Rebuilds, LeftoversOfAKilledRunGoAndThoseOfALiveOneStay) {
  write("k.cl", fill_kernel);
  write("out/.clpc-1-2-3.tmp", "half");
  write("out/notes.tmp", "the user's");
  base::StagedFile live{path("out/live"), "whole"};
  ASSERT_THAT(clpc({"k.cl", "-o", "out/k.clpb"}), Succeeds());
  live.commit();
  EXPECT_THAT(files(), testing::ElementsAre("k.cl", "out/k.clpb", "out/live", "out/notes.tmp"));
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
  EXPECT_THAT(run(copy, variables), FailsWith(0, "taken from the compile cache"));
  fs::resize_file(path("clpc"), fs::file_size(path("clpc")) + 1);
  EXPECT_THAT(run(copy, variables), FailsWith(0, "not in the compile cache"));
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
  EXPECT_THAT(clpc({"cache"}, variables).out, HasSubstr("compile  1 entry, "));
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
    EXPECT_THAT(run({"make"}, variables), FailsWith(0, "not in the compile cache"));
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

TEST_F(Rebuilds, OnlyATerminalShowsABatchsProgress) {
  write("a.cl", fill_kernel);
  write("b.cl", "oops");
  const std::string command = "\"$CLPC\" a.cl b.cl --out-dir out --emit clpb";
  const Variables variables{{"CLPC", built("bin/clpc")}, {"TERM", "xterm"}, {"NO_COLOR", "1"}};
  EXPECT_THAT(run({"script", "-qec", command, "/dev/null"}, variables).out,
              testing::AllOf(HasSubstr("[1/2] b.cl"), HasSubstr("\r\x1b[Kb.cl:1:1: error")));
  EXPECT_THAT(run({"sh", "-c", command}, variables).err, testing::StartsWith("b.cl:1:1: error"));
}

class Embedding : public CommandTest {
 protected:
  /// A bundle with every pair of bytes that escapes could confuse, and runs of zeros.
  void SetUp() override {
    write("k.cl", fill_kernel);
    ASSERT_THAT(clpc({"k.cl", "-o", "k.clpb"}), Succeeds());
    std::string bytes = "?\?/ ?\?\?= /* // # ; %0 {|} .incbin";
    for (int first = 0; first < 256; ++first) {
      for (const char second : std::string{"\0\n\"\\?0789ax\xFF", 12}) {
        bytes += {static_cast<char>(first), second};
      }
      bytes.append(first % 30, '\0');
    }
    std::mt19937 random{1};  // NOLINT(bugprone-random-generator-seed): each run has the same bytes.
    std::generate_n(std::back_inserter(bytes), 12'000, [&] { return static_cast<char>(random()); });
    bundle::Contents contents = bundle::open_contents(path("k.clpb"));
    contents.variants[0].images[0].payload = bundle::Payload::of(bytes);
    contents.format = bundle::Format::plain;
    write("k.clpb", write_contents(contents));
    write("é x/other.c",
          "#include \"k.h\"\n"
          "const void* other(size_t* size) { return kernels_k_bundle(size); }\n");
    write("é x/main.c", R"(#include <stdio.h>
      #include <string.h>
      #include "k.h"
      const void* other(size_t* size);
      int main(void) {
        size_t size = 0;
        const void* bytes = kernels_k_bundle(&size);
        fwrite(bytes, 1, size, stdout);
        return memcmp(bytes, other(&size), size);
      })");
  }

  void expect_same_bytes(Words command) const {
    command.insert(command.end(), {"-Wall", "-Wextra", "-Wpedantic", "-O1", public_headers(),
                                   "é x/main.c", "é x/other.c"});
    SCOPED_TRACE(base::join(command, " "));
    ASSERT_THAT(run(command), SucceedsSilently());
    const test::Run result = run({"./a.out"});
    EXPECT_EQ(result.status, 0);
    EXPECT_TRUE(result.out == read("k.clpb"));
  }
};

TEST_F(Embedding, HeaderGivesTheBytesInEveryFile) {
  ASSERT_THAT(clpc({"k.clpb", "--no-compress", "-o", "é x/k.h"}), Succeeds());
  ASSERT_THAT(read("é x/k.h"), HasSubstr("__asm__"));
  expect_same_bytes({"gcc", "-std=c99"});
  expect_same_bytes({"g++", "-std=c++17", "-flto=1", "-flto-partition=max"});
  expect_same_bytes({"clang-22", "-std=c99", "-flto", "-fuse-ld=lld"});
}

TEST_F(Embedding, PlugInsWithOneHeaderRunTheirOwnKernels) {
  REQUIRE_DRIVER("oclgrind");
  write("use.cpp", R"(#include "k.hpp"
    extern "C" int USE() {
      const clpc::Queue queue;
      clpc::Buffer<int> out{queue, 1};
      const kernels::k::Program program{queue};
      kernels::k::Program{program}.k(queue, 1, out);
      return out.read(queue)[0];
    })");
  // One header and one set of names, for two bodies.
  for (const std::string side : {"1", "2"}) {
    write("k.cl",
          "kernel void k(global int* out) { *out = " + side + "; } //" + std::string(20'000, 'x'));
    ASSERT_THAT(clpc({"k.cl", "-o", "k.hpp", "--data", "k.cpp", "--no-compress"}), Succeeds());
    ASSERT_THAT(run({"g++", "-std=c++17", "-shared", "-fPIC", public_headers(), "-DUSE=use" + side,
                     "use.cpp", "k.cpp", built("runtime/libclpc.a"), "-o", side + ".so"}),
                SucceedsSilently());
  }
  EXPECT_THAT(
      run({"nm", "-DC", "1.so"}).out,
      testing::AllOf(HasSubstr("use1"), Not(HasSubstr("kernels::")), Not(HasSubstr("clpc_b"))));
  write("main.c",
        "int use1(void); int use2(void); int main(void) { return use1() * 10 + use2(); }");
  ASSERT_THAT(run({"gcc", "main.c", "./1.so", "./2.so"}), Succeeds());
  EXPECT_EQ(run({"./a.out"}, Driver::named("oclgrind").alone()).status, 12);
}

TEST_F(Embedding, DataFileGivesTheBytesWithEveryCompiler) {
  const Words generate{"k.clpb", "--no-compress", "-o", "é x/k.h", "--data", "é x/data.c"};
  ASSERT_THAT(clpc(generate), Succeeds());
  expect_same_bytes({"gcc", "-std=c99", "é x/data.c"});
  expect_same_bytes({"g++", "-std=c++17", "-flto=1", "-flto-partition=max", "é x/data.c"});
  expect_same_bytes({"clang-22", "-std=c99", "-flto=thin", "-fuse-ld=lld", "é x/data.c"});
  for (const char* target : {"aarch64-linux-gnu", "i686-w64-mingw32", "arm64-apple-macos"}) {
    for (const char* dialect : {"-fgnuc-version=4", "-fgnuc-version=0"}) {
      ASSERT_THAT(run({"clang-22", "-target", target, dialect, "-ffreestanding", "-Wall", "-c",
                       "é x/data.c"}),
                  SucceedsSilently());
      EXPECT_TRUE(base::contains(read("data.o"), read("k.clpb"))) << target << dialect;
    }
  }

  Words portable = generate;
  portable.emplace_back("--embed=array");
  ASSERT_THAT(clpc(portable), Succeeds());
  EXPECT_THAT(read("é x/data.c"), Not(HasSubstr("__asm__")));
  expect_same_bytes({"gcc", "-std=c99", "é x/data.c"});
}

}  // namespace
}  // namespace clpc::test

// What builds rely on: the same bytes again, depfiles and embedded bundles.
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
                    "--shared-options",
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

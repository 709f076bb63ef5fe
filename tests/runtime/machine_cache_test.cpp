// The machine's cache and the fallbacks, in front of Oclgrind, which builds the fastest.
#include <sys/stat.h>

#include <random>
#include <set>

#include "bundle/contents.hpp"
#include "runtime/host/host.hpp"
#include "stand_ins/faults.hpp"

namespace clpc::test {
namespace {

using testing::AnyOf;
using testing::Each;
using testing::IsEmpty;
using testing::SizeIs;

class MachineCache : public HostTest {
 protected:
  void SetUp() override {
    REQUIRE_DRIVER("oclgrind");
    compile();
  }

  static Variables faulty(const std::string& fault) { return with_fault(fault, "oclgrind"); }

  test::Run load(Variables variables = {}, Words options = {""}) const {
    variables.merge(faulty("none"));
    options.insert(options.begin(), {"load", "put.clpb"});
    return host(options, variables);
  }

  static std::set<std::string> images_in(const test::Run& result) {
    std::set<std::string> lines;
    for (const std::string& line : base::split(result.err, "\n")) {
      if (base::starts_with(line, "image ")) {
        lines.insert(line);
      }
    }
    return lines;
  }

  static std::string flipped(std::string bytes, std::size_t bit) {
    char& byte = bytes[bit / 8 % bytes.size()];
    byte = static_cast<char>(byte ^ (1 << bit % 8));
    return bytes;
  }

  std::mt19937 random{1};  // NOLINT(bugprone-random-generator-seed): the tests must repeat.
};

TEST_F(MachineCache, LogExplainsEachChoice) {
  const std::string first = load().err;
  EXPECT_THAT(first, testing::ContainsRegex(
                         "clpc: chose the device 'Oclgrind[^\n]*\n"
                         "clpc: put: not from the cache: it has no entry[^\n]*\n"
                         "clpc: put: passed over spirv:1.4: the device takes no SPIR-V\n.*"
                         "clpc: put: loaded source\nclpc: put: stored in the cache\n"));
  EXPECT_THAT(load().err, testing::EndsWith("'\nclpc: put: loaded cache\n"));
  EXPECT_THAT(load({{"CLPC_CACHE_DIR", ""}}), SucceedsSaying("not from the cache: it is off"));
  EXPECT_THAT(load({{"CLPC_LOG", "0"}}), SucceedsSilently());
}

TEST_F(MachineCache, AnEntryWithOtherSignaturesServesNoLaunchers) {
  write("k.cl",
        "kernel void put(global int* out, int index, T value) { out[index] = value; }\n"
        "kernel void spare(global int* out, constant int* table) {}\n");
  ASSERT_THAT(clpc({"k.cl", "-DT=int", "-o", "put.clpb"}), Succeeds());
  Variables variables = faulty("none");
  variables["CLPC_CACHE_DIR"] = path("cache");
  for (const char* image : {"loaded source", "loaded cache"}) {
    EXPECT_THAT(clpc_device({"load", "put.clpb", "-DT=float"}, variables).out, HasSubstr(image));
  }
  EXPECT_THAT(load({}, {"-DT=float"}), FailsWith(1, "or a definition changes it"));
}

TEST_F(MachineCache, KeyCoversProgramOptionsAndDriver) {
  const Words options{"", "-DFACTOR=2", "-DFACTOR=3", "-DFACTOR=3 -cl-mad-enable"};
  EXPECT_EQ(load({}, options).out, "source 7\nsource 14\nsource 21\nsource 21\n");
  EXPECT_EQ(load({}, options).out, "cache 7\ncache 14\ncache 21\ncache 21\n");
  EXPECT_EQ(load(faulty("new version")).out, "source 7\n");
  EXPECT_EQ(load(faulty("other device")).out, "source 7\n");
  EXPECT_EQ(load({{"OCLGRIND_BUILD_OPTIONS", "-DFACTOR=4"}}).out, "source 28\n");
  compile({"-DFACTOR=5"});
  EXPECT_EQ(load({}, {"", ""}).out, "source 35\ncache 35\n");
}

TEST_F(MachineCache, OptionsThatNameFilesStayOut) {
  for (const std::string factor : {"2", "3"}) {
    write("factor.h", "#define FACTOR " + factor + "\n");
    EXPECT_EQ(load({}, {"-include factor.h"}).out, factor == "2" ? "source 14\n" : "source 21\n");
  }
  EXPECT_THAT(cache_files(), IsEmpty());
}

TEST_F(MachineCache, ForcedImageNeitherReadsNorFillsIt) {
  EXPECT_EQ(load({{"CLPC_IMAGE", "source"}}).out, "source 7\n");
  EXPECT_THAT(load({{"CLPC_IMAGE", "cache"}}), FailsWith(1, "\n  cache: it has no entry"));
  EXPECT_EQ(load().out, "source 7\n");
  EXPECT_EQ(load({{"CLPC_IMAGE", "source"}}).out, "source 7\n");
  EXPECT_EQ(load({{"CLPC_IMAGE", "cache"}}).out, "cache 7\n");
}

TEST_F(MachineCache, EntryThatTheDriverRejectsIsPassedOver) {
  const std::pair<const char*, const char*> faults[] = {
      {"refuse binary", "the driver refused it: CL_INVALID_BINARY"},
      {"fail binary build", "the driver could not build it"},
      {"empty program", "the driver built it, but could not create the kernel 'put'"},
  };
  ASSERT_THAT(load(), Succeeds());
  for (const auto& [fault, reason] : faults) {
    const test::Run result = load(faulty(fault));
    EXPECT_THAT(result, SucceedsSaying(std::string{"passed over cache: "} + reason));
    EXPECT_EQ(result.out, "source 7\n");
  }
}

TEST_F(MachineCache, ServesOnceTheDriverHasChangedSinceTheBuild) {
  compile({"-t", "native"}, Driver::named("oclgrind").alone());
  EXPECT_EQ(load().out, "native:binary 7\n");
  EXPECT_THAT(cache_files(), IsEmpty());
  EXPECT_EQ(load(faulty("new version"), {"", ""}).out, "source 7\ncache 7\n");
}

TEST_F(MachineCache, EmptyProgramFromSpirvFallsBackToSource) {
  REQUIRE_DRIVER("intel");
  const test::Run result = load(with_fault("empty SPIR-V", "intel"));
  EXPECT_THAT(result, SucceedsSaying("passed over spirv:1.0: the driver built it, but could not"));
  EXPECT_EQ(result.out, "source 7\n");
}

TEST_F(MachineCache, ErrorListsEveryImageWithItsReasonAndTheLog) {
  compile({"-t", "native,spirv"}, Driver::named("oclgrind").alone());
  Variables variables = faulty("refuse binary");
  variables.insert({"OCLGRIND_BUILD_OPTIONS", "-DFACTOR=nonsense"});
  EXPECT_THAT(load(variables).err,
              testing::ContainsRegex("cannot load the program 'put' on 'Oclgrind Simulator':\n"
                                     "  native:binary: it is for the driver's variables[^\n]*\n"
                                     "  spirv:1.4: the device takes no SPIR-V\n"
                                     "  spirv:1.0: the device takes no SPIR-V\n"
                                     "  source: the driver could not build it.*\n"
                                     "    [^\n]*put.cl:6[^\n]*nonsense"));
}

TEST_F(MachineCache, WhatCannotBeStoredIsOnlyAMiss) {
  write("file", "");
  const std::pair<Variables, const char*> cases[] = {
      {{{"LD_PRELOAD", built("tests/runtime/libdisk_faults.so")}}, "No space left on device"},
      {{{"CLPC_CACHE_DIR", path("file")}}, "not stored in the cache: cannot create"},
      {{{"CLPC_CACHE_DIR", "/proc/self"}}, "not stored in the cache: cannot create"},
      {{{"CLPC_CACHE_LIMIT", "0"}}, "bytes are over the limit"},
      {faulty("give no binary"), "not stored in the cache: cannot get the program's binary"},
  };
  for (const auto& [variables, reason] : cases) {
    const test::Run result = load(variables);
    EXPECT_THAT(result, SucceedsSaying(reason));
    EXPECT_EQ(result.out, "source 7\n");
  }
  EXPECT_THAT(cache_files(), IsEmpty());
}

TEST_F(MachineCache, LivesInAHomeThatExists) {
  const auto load_at = [&](const std::string& home) {
    return run({"env", "-u", "CLPC_CACHE_DIR", "-u", "XDG_CACHE_HOME", "HOME=" + path(home),
                built("tests/runtime/host"), "load", "put.clpb", "", ""},
               Driver::named("oclgrind").alone())
        .out;
  };
  EXPECT_EQ(load_at("home"), "source 7\nsource 7\n");
  ASSERT_EQ(mkdir(path("home").c_str(), 0755), 0);
  EXPECT_EQ(load_at("home"), "source 7\ncache 7\n");
  EXPECT_THAT(files(), testing::Contains(testing::StartsWith("home/.cache/clpc/machine/")));
}

TEST_F(MachineCache, DamagedEntryIsReplacedAndNeverReachesTheDriver) {
  const std::set<std::string> source = images_in(load(faulty("show images")));
  ASSERT_THAT(cache_files(), SizeIs(1));
  const std::string entry = cache_files()[0];
  const std::string whole = read(entry);
  for (const std::string& damaged : {std::string{}, std::string{"foreign"}, whole + " ",
                                     whole.substr(0, whole.size() - 1), flipped(whole, random())}) {
    write(entry, damaged);
    const test::Run result = load(faulty("show images"));
    EXPECT_THAT(result, SucceedsSaying("is damaged"));
    EXPECT_EQ(result.out, "source 7\n");
    EXPECT_EQ(images_in(result), source);
  }
  EXPECT_EQ(load().out, "cache 7\n");
}

TEST_F(MachineCache, DamagedBundleNeverReachesTheDriver) {
  compile({"-t", "native"}, Driver::named("oclgrind").alone());
  Variables variables = faulty("show images");
  // The three forms that the driver may get: the native image, the source and the cache's entry.
  std::set<std::string> sound = images_in(load(variables));
  const std::string whole = read("put.clpb");
  const bundle::Payload native =
      bundle::open_contents(path("put.clpb")).variants[0].images[0].payload;
  write("put.clpb", flipped(whole, native.offset * 8));
  const test::Run warming = load(variables, {"", ""});
  ASSERT_EQ(warming.out, "source 7\ncache 7\n");
  sound.merge(images_in(warming));

  Words command{"load-each"};
  for (std::size_t i = 0; i < whole.size() + 300; ++i) {
    command.push_back(std::to_string(i));
    write(command.back(), i < whole.size() ? whole.substr(0, i) : flipped(whole, random()));
  }
  const test::Run result = host(command, variables);
  const Words lines = base::split(result.out, "\n");
  ASSERT_THAT(lines, SizeIs(whole.size() + 300)) << result;
  EXPECT_THAT(Words(lines.begin(), lines.end() - 300), Each("error"));
  EXPECT_THAT(std::set(lines.end() - 300, lines.end()),
              testing::ElementsAre("cache 7", "error", "native:binary 7"));
  EXPECT_THAT(images_in(result), testing::IsSubsetOf(sound));
}

/// Four die halfway through writing an entry, and four wherever they are after a time.
TEST_F(MachineCache, SixteenProcessesFillItWhileSomeAreKilled) {
  write("start", R"sh(
    for id in $(seq 16); do
      case $((id % 4)) in
        1) prefix="env CLPC_TEST_FAULT=kill LD_PRELOAD=$2" own=-DFACTOR=10$id ;;
        2) prefix="timeout -s KILL 0.$((id / 2 + 1))" own= ;;
        *) prefix= own= ;;
      esac
      ($prefix "$1" load put.clpb -DFACTOR=1 -DFACTOR=2 -DFACTOR=3 $own; echo "status $?") >$id &
    done
    wait)sh");
  Variables variables = Driver::named("oclgrind").alone();
  variables["CLPC_CACHE_DIR"] = path("cache");
  ASSERT_THAT(
      run({"sh", "start", built("tests/runtime/host"), built("tests/runtime/libdisk_faults.so")},
          variables),
      Succeeds());
  const auto survived = testing::MatchesRegex("[a-z]+ 7\n[a-z]+ 14\n[a-z]+ 21\nstatus 0\n");
  const auto killed = testing::EndsWith("status 137\n");
  for (int id = 1; id <= 16; ++id) {
    const std::string output = read(std::to_string(id));
    if (id % 4 == 1) {
      EXPECT_THAT(output, killed);
    } else if (id % 4 == 2) {
      EXPECT_THAT(output, AnyOf(survived, killed));
    } else {
      EXPECT_THAT(output, survived);
    }
  }
  EXPECT_THAT(cache_files(), testing::Contains(testing::EndsWith(".entry")).Times(3));
  EXPECT_EQ(load({}, {"-DFACTOR=1", "-DFACTOR=2", "-DFACTOR=3"}).out,
            "cache 7\ncache 14\ncache 21\n");
}

}  // namespace
}  // namespace clpc::test

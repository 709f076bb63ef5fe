// A recording loses nothing and gives nothing away, and the commands leave nothing behind.
#include "layer/recording.hpp"

namespace clpc::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;
using testing::StartsWith;

class Keeping : public QuickRecordingTest {
 protected:
  Words with_sizes(std::size_t first, std::size_t last) const {
    Words arguments{"run", "k.cl", "-DVALUE=7"};
    for (std::size_t size = first; size <= last; ++size) {
      arguments.push_back(std::to_string(size));
    }
    return arguments;
  }

  Words files_with(const std::string& text) const {
    Words names;
    for (const std::string& name : kept("")) {
      if (base::contains(read(name), text)) {
        names.push_back(name);
      }
    }
    return names;
  }

  /// Runs a script with clpc as $0 and the application as $1.
  test::Run script(const std::string& lines) const {
    return run({"bash", "-c", lines, built("bin/clpc"), built("tests/layer/application")},
               variables);
  }
};

TEST_F(Keeping, StrictFailsWhateverTheApplicationDoes) {
  fs::create_directory(path("kept"));
  const Words strict{"replay", "kept", "--strict"};
  EXPECT_THAT(under(strict, application({"probe", "k.cl", "-DVALUE=7"})),
              FailsWith(1, "could not serve 1 program"));
  EXPECT_THAT(under(strict, {"true"}), FailsWith(1, "the layer never started"));
  EXPECT_THAT(under(strict, application({"rebuild"})), SucceedsSaying("nothing was built"));
  EXPECT_THAT(under({"replay", "."}, {"touch", "ran"}), FailsWith(2, "is no recording"));
  EXPECT_THAT(files(), ElementsAre("k.cl"));
}

TEST_F(Keeping, NeitherCommandNeedsATemporaryFolder) {
  variables["TMPDIR"] = path("absent");
  EXPECT_THAT(record(seven), SucceedsSaying("recorded 1 program"));
  ASSERT_THAT(clpc({"precompile", "kept"}, Driver::named(driver).alone()), Succeeds());
  EXPECT_EQ(served(seven), "7\n");
}

TEST_F(Keeping, MergeKeepsEveryDeviceRangeAndImage) {
  prepare(with_sizes(1, 2));
  fs::rename(path("kept"), path("first"));
  variables = with_fault("other device", driver);
  prepare(with_sizes(2, 3));
  ASSERT_THAT(record({"link", ""}), Succeeds());
  ASSERT_THAT(precompile(), Succeeds());
  fs::rename(path("kept"), path("second"));
  ASSERT_THAT(clpc({"merge", "first", "second", "-o", "kept"}), SucceedsSaying("has 2 programs"));
  const std::string key = programs("first")[0]["key"];
  for (const auto& program : programs()) {
    EXPECT_THAT(program["devices"], SizeIs(program["key"] == key ? 2 : 1));
    EXPECT_THAT(program["images"], SizeIs(program["key"] == key ? 2 : 1));
    EXPECT_THAT(program["ranges"], SizeIs(program["key"] == key ? 3 : 1));
  }
  EXPECT_THAT(missed({"link", ""}), testing::EndsWith("value 23\nno miss"));
  use(driver);
  EXPECT_EQ(served(seven), "7\n");

  write("second/" + key + ".json", "<<<<<<<");
  EXPECT_THAT(clpc({"merge", "first", "second", "-o", "third"}), FailsWith(2, ".json' is damaged"));
  EXPECT_FALSE(fs::exists(path("third")));
}

TEST_F(Keeping, NothingIsDroppedInSilence) {
  EXPECT_THAT(record(with_sizes(1, 258)), SucceedsSaying("more ranges than the limit of 256"));
  EXPECT_THAT(programs()[0]["ranges"], SizeIs(256));
  EXPECT_THAT(kept(".ranges"), IsEmpty());
  const std::string conflict = "<<<<<<< HEAD\n" + read(kept(".json")[0]);
  write(kept(".json")[0], conflict);
  EXPECT_THAT(record(seven), SucceedsSaying("the old file is now"));
  EXPECT_TRUE(read(kept(".damaged").at(0)) == conflict);

  ASSERT_THAT(precompile(), Succeeds());
  std::string newer = read(kept(".clpb")[0]);
  newer[8] = 9;
  write(kept(".clpb")[0], newer);
  EXPECT_THAT(precompile(), FailsWith(2, "the bundle has format 9"));
  EXPECT_TRUE(read(kept(".clpb")[0]) == newer);
}

TEST_F(Keeping, ARecordingThatCannotBeWrittenIsAFailure) {
  write("k.cl", "//" + std::string(100'000, '-') + "\n" + value_kernel);
  const test::Run result =
      script(R"(trap '' XFSZ; ulimit -f 50; "$0" record kept -- "$1" run k.cl -DVALUE=7 1)");
  EXPECT_THAT(result, FailsWith(2, "the recording is not complete: cannot write"));
  EXPECT_EQ(result.out, "7\n");
}

TEST_F(Keeping, FilesFollowTheUsersUmaskAndNotTheApplications) {
  ASSERT_THAT(
      script(R"(umask 27; "$0" record kept -- sh -c 'umask 77; "$0" run k.cl -DVALUE=1' "$1")"),
      Succeeds());
  EXPECT_EQ(fs::status(path(kept(".json").at(0))).permissions(), fs::perms{0640});
  EXPECT_EQ(fs::status(path(kept(".cl").at(0))).permissions(), fs::perms{0640});
  EXPECT_EQ(fs::status(path("kept/files")).permissions(), fs::perms{0750});
}

TEST_F(Keeping, ABundleHasNoPathNoDefinitionAndNoLineOfSource) {
  write("home of alice/value.h", "#warning look here\n#define VALUE 7.5 /* a secret */\n");
  write("k.cl",
        "#include <value.h>\nkernel void k(global int* out) { *out = VALUE; /* a secret */ }");
  fs::create_directory_symlink("home of alice", path("alice"));
  const std::string options = "-I" + path("alice") + "  -DHOME=" + path("alice") + " -DKEY=secret";
  EXPECT_THAT(same_transcript({"show", "k.cl", options}),
              AllOf(HasSubstr(path("alice/value.h")), HasSubstr("= VALUE; /* a secret */")));
  EXPECT_THAT(files_with("alice"), IsEmpty());
  EXPECT_THAT(read(kept(".clpb")[0]), Not(HasSubstr("secret")));
}

TEST_F(Keeping, AKilledCommandLeavesNoProcessAndNoFolder) {
  ASSERT_THAT(record(seven), Succeeds());
  variables = with_fault("hang in build", driver);
  variables["TMPDIR"] = path("scratch");
  fs::create_directory(path("scratch"));
  const std::string functions = R"sh(
    below() { for child in $(cat /proc/$1/task/*/children); do echo $child; below $child; done; } 2>/dev/null
    await() { for _ in $(seq 600); do eval "$1" && return; sleep 0.05; done; echo "never: $1"; }
    alive() { for id; do grep -qs '^State:.[^Z]' /proc/$id/status && return; done; false; }
    stop() {
      await "$2"; all=$(below $!); kill -$1 $!; wait $!; echo $?
      await '! alive $all'; ls scratch
    }
  )sh";
  const std::string building = " 'ls scratch/*/0/0 >/dev/null 2>&1'";
  EXPECT_EQ(script(functions + "\"$0\" precompile kept & stop TERM" + building).out, "143\n");
  EXPECT_EQ(script(functions + "\"$0\" precompile kept & stop KILL" + building).out, "137\n");
  EXPECT_EQ(
      script(functions + "\"$0\" replay kept -- sleep 100 & stop KILL '[ -n \"$(below $!)\" ]'")
          .out,
      "137\n");
}

class Format1 : public QuickRecordingTest {
 protected:
  void SetUp() override {
    QuickRecordingTest::SetUp();
    fs::copy(checked_in("tests/layer/format_1"), path(""), fs::copy_options::recursive);
  }

  void expect_all_served() const {
    EXPECT_EQ(served({"run", "plain.cl", "-DVALUE=7", "1"}), "7\n");
    EXPECT_EQ(
        served({"run", "included.cl", "-Ilib -DTEXT(x)=#x -DQUOTE(x)=TEXT(x) -DFOLDER=./lib", "1"}),
        "2104\n");
    EXPECT_THAT(served({"link", ""}), testing::EndsWith("value 23\n"));
    // Its stored text gives 21.
    EXPECT_THAT(missed({"run", "wrong.cl", "-Ilib", "1"}), StartsWith("11\nno program with"));
  }
};

TEST_F(Format1, IsServedUnlessItsTextWasWrong) {
  expect_all_served();
}

TEST_F(Format1, IsInspectedCheckedMergedAndPrecompiled) {
  EXPECT_THAT(clpc({"check", "kept"}), Succeeds());
  for (const std::string& file : kept(".clpb")) {
    fs::remove(path(file));
  }
  fs::rename(path("kept"), path("old"));
  ASSERT_THAT(clpc({"merge", "old", "-o", "kept"}), Succeeds());
  EXPECT_EQ(programs(), programs("old"));
  EXPECT_EQ(programs()[0]["devices"][0], "Oclgrind Simulator (Oclgrind 21.10)");
  EXPECT_THAT(precompile(), SucceedsSaying("4 built"));
  expect_all_served();
}

}  // namespace
}  // namespace clpc::test

#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "stand_ins/faults.hpp"
#include "windows/wine.hpp"

namespace clpc::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

class Windows : public CommandTest {
 protected:
  /// No code page has both of these letters.
  static inline const std::string kept = "képt ж";
  static inline const std::string expected = "30 31 32 33;";

  void SetUp() override {
    REQUIRE_WINDOWS();
    const std::string release = windows_release();
    tool = release + "/bin/clpc-device.exe";
    // Linking against a library only notes its name and its functions' names.
    fs::create_directory(path("my app"));
    ASSERT_THAT(run({"x86_64-w64-mingw32-gcc-posix", checked_in("tests/windows/application.c"),
                     "-idirafter", "/usr/include", release + "/lib/clpc/stand-in/OpenCL.dll", "-o",
                     "my app/app.exe"}),
                Succeeds());
    // The driver is Linux's. With these links, it finds what a driver for Windows would.
    fs::create_directory_symlink("/", path("Z:"));
    fs::create_directory_symlink(built("tests/wine/drive_c"), path("C:"));
    write("k.cl",
          "#include \"value.h\"\n"
          "kernel void k(global int* out) { out[get_global_id(0)] = VALUE + get_global_id(0); }\n");
    write("headers/value.h", "#define VALUE 30\n");
    write("options", "-I headers");
  }

  test::Run wine(Words command, Variables variables = {}) const {
    command.insert(command.begin(), "wine");
    variables.merge(wine_variables());
    variables.merge(Driver::named("pocl").alone());
    return run(command, variables);
  }

  test::Run record() const { return wine({tool, "record", kept, "--", "my app/app.exe"}); }
  test::Run precompile() const { return clpc({"precompile", kept}, Driver::named("pocl").alone()); }

  /// In front of a driver that compiles nothing.
  test::Run replay() const {
    return wine({tool, "replay", kept, "--strict", "--", "my app/app.exe"},
                with_fault("refuse source"));
  }

  json programs(const std::string& folder) const {
    return json::parse(clpc({"inspect", folder, "--json"}).out)["programs"];
  }

  /// As Windows' users write it.
  std::string on_drive(const std::string& name) const {
    return "Z:" + base::replaced(path(name), "/", "\\");
  }

  std::string tool;
};

TEST_F(Windows, AProgramIsRecordedPrecompiledOnLinuxAndReplayed) {
  EXPECT_THAT(wine({"my app/app.exe"}), Prints(expected));
  ASSERT_THAT(record(), Prints(expected));
  EXPECT_FALSE(fs::exists(path("my app/OpenCL.dll")));
  EXPECT_THAT(replay(), FailsWith(1, "it is recorded, but not precompiled"));
  ASSERT_THAT(precompile(), Succeeds());
  const std::string bundle = kept + "/" + programs(kept)[0]["key"].get<std::string>() + ".clpb";
  const json image =
      json::parse(clpc({"inspect", bundle, "--json"}).out)["variants"][0]["images"][0];
  EXPECT_LT(read(bundle).size(), image["size"].get<std::size_t>()) << "it is compressed";
  EXPECT_THAT(replay(), Prints(expected));

  EXPECT_THAT(wine({tool, "replay", kept, "--verify", "--", "my app/app.exe"}).err,
              HasSubstr("the same"));
  write("headers/value.h", "#define VALUE 40\n");
  EXPECT_THAT(replay(), FailsWith(1, "value.h"));
  EXPECT_THAT(wine({tool, "replay", kept, "--", "my app/app.exe"}), Prints("40 41 42 43;"));
}

TEST_F(Windows, AProgramHasTheKeyThatItHasOnLinux) {
  write("k.cl", "#define TEXT(x) #x\n#define NAME(x) TEXT(x)\n#include NAME(FOLDER/value.h)\n" +
                    read("k.cl"));
  write("géné/value.h", "#pragma once\nenum { VALUE = 30 };\n");
  write("options", "-I " + path("géné") + " -DFOLDER=" + path("géné"));
  ASSERT_THAT(clpc({"record", kept, "--", built("tests/windows/plain_application")},
                   Driver::named("pocl").alone()),
              Prints(expected));
  ASSERT_THAT(precompile(), Succeeds());

  for (const std::string& folder :
       {on_drive("géné"), "z:" + path("GÉNÉ"), std::string{".\\Géné"}}) {
    write("options", "-I " + folder + " -DFOLDER=Z:" + path("Géné"));
    EXPECT_THAT(replay(), Prints(expected)) << folder;
  }
}

TEST_F(Windows, IncludesWithBackslashesDrivesAndEitherCaseArePrecompiledOnLinux) {
  write("headers/value.h",
        "#include \"Maths\\TEN.h\"\n#include \"maths\\deep/five.h\"\n#include \"" +
            on_drive("far/fifteen.h") + "\"\n#define VALUE (TEN + FIVE + FIFTEEN)\n");
  // The nearer of two files with one name must win.
  write("headers/maths/ten.h", "#include \"two.h\"\n#define TEN (TWO * 5)\n");
  write("headers/maths/two.h", "#define TWO 2\n");
  write("headers/two.h", "#define TWO 99\n");
  write("headers/maths/deep/five.h", "#define FIVE 5\n");
  write("far/fifteen.h", "#define FIFTEEN 15\n");
  write("options", "-I " + on_drive("headers"));
  // Linux's driver cannot read such names, so it runs nothing here.
  ASSERT_THAT(wine({tool, "record", kept, "--as", "tgllp", "--", "my app/app.exe"}).err,
              HasSubstr("recorded 1 program"));
  fs::rename(path("far"), path("gone"));
  ASSERT_THAT(precompile(), Succeeds());
  EXPECT_THAT(clpc({"precompile", kept, "-t", "amd:gfx1030"}), Succeeds());
  fs::rename(path("gone"), path("far"));
  EXPECT_THAT(replay(), Prints(expected));
}

TEST_F(Windows, AFolderWithASpaceAndAPathInACodePage) {
  fs::rename(path("headers"), path("my headers"));
  write("options", "-I \"" + on_drive("my headers") + "\"");
  wine({tool, "record", kept, "--as", "tgllp", "--", "my app/app.exe"});
  EXPECT_THAT(clpc({"precompile", kept, "-t", "amd:gfx1030"}), Succeeds());
  write("options", "-I \"" + path("my headers") + "\"");
  clpc({"record", "linux", "--as", "tgllp", "--", built("tests/windows/plain_application")},
       Driver::named("pocl").alone());
  EXPECT_EQ(programs(kept).at(0)["key"], programs("linux").at(0)["key"]);

  // Drivers differ in what they take such bytes for.
  write("options", "-I caf\xE9");
  EXPECT_THAT(record().err, HasSubstr("is not UTF-8"));
}

TEST_F(Windows, ItDescribesDevicesAndAddsTheirImagesWithNoCompiler) {
  ASSERT_THAT(wine({tool, "list", "--json", "-o", "mâchine ж.json"}), Succeeds());
  const json here = json::parse(clpc_device({"list", "--json"}, Driver::named("pocl").alone()).out);
  EXPECT_EQ(json::parse(read("mâchine ж.json"))["platforms"][0]["devices"][0]["name"],
            here["platforms"][0]["devices"][0]["name"]);

  ASSERT_THAT(record(), Prints(expected));
  fs::rename(path("headers"), path("gone"));
  EXPECT_THAT(wine({tool, "add", kept, "-j", "2"}).err,
              HasSubstr("1 built, 0 up to date, 0 failed"));
  fs::rename(path("gone"), path("headers"));
  EXPECT_THAT(replay(), Prints(expected));

  ASSERT_THAT(clpc({"k.cl", "-I", "headers", "-t", "source", "-o", "ж.clpb"}), Succeeds());
  ASSERT_THAT(wine({tool, "add", "ж.clpb", "--in-place"}), Succeeds());
  EXPECT_THAT(wine({tool, "load", "ж.clpb"}).out, HasSubstr("loaded native:binary"));
}

TEST_F(Windows, AShippedFolderReplaysByItsScriptOrFromBesideTheProgram) {
  ASSERT_THAT(record(), Prints(expected));
  EXPECT_THAT(clpc({"ship", kept, "-o", "shipped ж", "--windows", "headers", "--with-source"}),
              FailsWith(2, "is not clpc's release for Windows"));
  ASSERT_THAT(
      clpc({"ship", kept, "-o", "shipped é", "--windows", windows_release(), "--with-source"}),
      Succeeds());
  const Variables no_compiler = with_fault("refuse source");
  EXPECT_THAT(wine({"cmd", "/c", "call", "shipped é\\run.cmd", "my app\\app.exe"}, no_compiler),
              Not(Prints(expected)));
  EXPECT_THAT(wine({"cmd", "/c", "call", "shipped é\\warm.cmd"}), Succeeds());
  EXPECT_THAT(wine({"cmd", "/c", "call", "shipped é\\run.cmd", "my app\\app.exe"}, no_compiler),
              Prints(expected));

  ASSERT_THAT(precompile(), Succeeds());
  ASSERT_THAT(clpc({"ship", kept, "-o", "shipped é", "--windows", windows_release()}), Succeeds());
  EXPECT_THAT(wine({"my app/app.exe"}, no_compiler), Not(Succeeds()));
  fs::copy(path("shipped é"), path("my app"), fs::copy_options::recursive);
  EXPECT_THAT(wine({"my app/app.exe"}, no_compiler), Prints(expected));
}

TEST_F(Windows, RecordingsAndTheCacheStayWholeUnderManyProcessesAndKills) {
  REQUIRE_DRIVER("oclgrind");
  fs::copy(windows_release() + "/lib/clpc/stand-in/OpenCL.dll", path("my app"));
  write("headers/value.h", "#define VALUE ROUND\n");
  constexpr int rounds = 12;
  std::string all;
  for (int round = 0; round < rounds; ++round) {
    for (int item = 0; item < 4; ++item) {
      all += std::to_string(round + item) + (item == 3 ? ";" : " ");
    }
  }
  Variables variables = Driver::named("oclgrind").alone();
  variables.merge(wine_variables());
  variables["CLPC_CACHE_DIR"] = on_drive("caché ж");
  // Three would go on for long. Each is killed when it has printed some results.
  write("crowd.sh", R"sh(
    for number in 1 2 3 4 5 6; do
      : >out$number
      wine "my app/app.exe" $((number <= 3 ? 9999 : 12)) >out$number &
      if [ $number -le 3 ]; then
        (while kill -0 $! && [ "$(tr -cd ';' <out$number | wc -c)" -lt $((number * 2)) ]; do
           sleep 0.01
         done; kill -9 $!) &
      fi
    done
    wait)sh");
  for (const std::string& setting : Words{"CLPC_RECORD=" + kept, "CLPC_REPLAY=;"}) {
    const test::Run crowd = run({"env", setting, "sh", "crowd.sh"}, variables);
    for (const char* name : {"out4", "out5", "out6"}) {
      EXPECT_EQ(read(name), all) << setting << crowd;
    }
    EXPECT_THAT(read("out1"),
                AllOf(testing::StartsWith("0 1 2 3;1 2 3 4;"), Not(HasSubstr("9998"))));
  }
  EXPECT_GE(programs(kept).size(), rounds);
  EXPECT_THAT(clpc({"check", kept}), Succeeds());

  EXPECT_THAT(wine({tool, "replay", "--report", "report", "--", "my app/app.exe", "12"}, variables),
              Prints(all));
  EXPECT_EQ(json::parse(read("report"))["images"]["cache"], rounds);
}

}  // namespace
}  // namespace clpc::test

// A repeated command is answered before LLVM is loaded, and only while it would give the same.
#include <filesystem>

#include "base/text.hpp"
#include "support/drivers.hpp"

namespace clpc::test {
namespace {

namespace fs = std::filesystem;

class Shortcuts : public CommandTest {
 protected:
  void SetUp() override {
    write("k.cl",
          "#include <value.h>\nconstant char date[] = __DATE__;\n"
          "kernel void k(global int* p) { int unused; *p = VALUE + date[*p]; }");
    write("second/value.h", "#define VALUE 1");
    fs::create_directory(path("out"));
    EXPECT_FALSE(is_taken());
  }

  std::string outputs() const { return read("out/k.hpp") + read("out/k.cpp") + read("out/k.d"); }

  /// Either way, the command must give what it would with no cache.
  bool is_taken() const {
    Variables uncached = variables;
    uncached["CLPC_CACHE_DIR"] = "";
    const test::Run fresh = clpc(command, uncached);
    EXPECT_THAT(fresh, FailsWith(0, "unused"));
    const std::string expected = outputs();
    fs::remove_all(path("out"));
    fs::create_directory(path("out"));
    const test::Run cached = clpc(command, variables);
    EXPECT_THAT(cached.err, testing::EndsWith(fresh.err));
    EXPECT_TRUE(outputs() == expected);
    return base::contains(cached.err, "by a shortcut");
  }

  void expect_one_miss(const char* why) const {
    EXPECT_FALSE(is_taken()) << why;
    EXPECT_TRUE(is_taken()) << why;
  }

  Words command{"k.cl", "-Ifirst",   "-Isecond", "-Wall",    "-MD",
                "-o",   "out/k.hpp", "--data",   "out/k.cpp"};
  Variables variables{{"CLPC_CACHE_DIR", path("cache")}, {"CLPC_LOG", "1"}};
};

TEST_F(Shortcuts, LoadNoLlvmAndLeaveAnUnchangedHeaderAlone) {
  const auto earlier = fs::file_time_type::clock::now() - std::chrono::hours{1};
  fs::last_write_time(path("out/k.hpp"), earlier);
  fs::last_write_time(path("out/k.cpp"), earlier);
  variables["LD_DEBUG"] = "files";
  EXPECT_THAT(clpc(command, variables).err,
              testing::AllOf(HasSubstr("libc.so"), Not(HasSubstr("libLLVM"))));
  EXPECT_EQ(fs::last_write_time(path("out/k.hpp")), earlier);
  EXPECT_GT(fs::last_write_time(path("out/k.cpp")), earlier);
}

TEST_F(Shortcuts, NoticeWhateverChangesTheResult) {
  EXPECT_TRUE(is_taken());
  const auto time = fs::last_write_time(path("second/value.h"));
  write("second/value.h", "#define VALUE 2");
  fs::last_write_time(path("second/value.h"), time);
  expect_one_miss("another content");
  write("first/value.h", "#define VALUE 3");
  expect_one_miss("a header that is found first");
  variables["SOURCE_DATE_EPOCH"] = "1000000000";
  expect_one_miss("another date");
  command.emplace_back("--no-compress");
  expect_one_miss("another option");
  fs::remove_all(path("cache/compile"));
  expect_one_miss("no entry in the compile cache");
  for (const fs::directory_entry& entry : fs::directory_iterator{path("cache/shortcuts")}) {
    fs::resize_file(entry.path(), entry.file_size() - 1);
  }
  expect_one_miss("damage");
  EXPECT_THAT(clpc({"cache", "--clear"}, variables).out, HasSubstr("shortcuts  0 entries"));
}

TEST_F(Shortcuts, NoticeAnotherCompilerLibrary) {
  write("empty.c", "");
  ASSERT_THAT(run({"gcc", "-shared", "empty.c", "-o", "library.so"}), Succeeds());
  variables["LD_PRELOAD"] = path("library.so");
  expect_one_miss("another path");
  fs::last_write_time(variables["LD_PRELOAD"], fs::file_time_type::clock::now());
  expect_one_miss("an upgrade");
}

TEST_F(Shortcuts, AreNotKeptForWhatTheyCannotWatch) {
  write("options", "-DX");
  for (const char* word : {"@options", "--no-cache", "-tamd:gfx1030"}) {
    command.emplace_back(word);
    EXPECT_FALSE(is_taken() || is_taken()) << word;
    command.pop_back();
  }
}

TEST_F(Shortcuts, LeaveBadOutputsForTheCompilerToReport) {
  const std::string source = read("k.cl");
  fs::rename(path("k.cl"), path("out/k.cpp"));
  fs::create_symlink("out/k.cpp", path("k.cl"));
  EXPECT_THAT(clpc(command, variables), FailsWith(2, "it is also the input"));
  EXPECT_EQ(read("k.cl"), source);

  fs::remove_all(path("out"));
  fs::remove(path("k.cl"));
  write("k.cl", source);
  EXPECT_THAT(clpc(command, variables), FailsWith(2, "cannot write 'out/k.hpp'"));
}

}  // namespace
}  // namespace clpc::test

#include "base/text.hpp"
#include "consumers/consumer.hpp"

namespace clpc::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsSupersetOf;

class Manuals : public ConsumerTest {
 protected:
  void SetUp() override { install("prefix"); }

  /// What Bash offers for the end of a line. It passes the text after the last break in the word.
  Words complete(const std::string& line) const {
    const test::Run result =
        run({"bash", "-c",
             R"(. prefix/share/bash-completion/completions/clpc; COMP_LINE=$1 COMP_POINT=${#1}
                _clpc "${1%% *}" "${1##*[ =:]}"; echo "${COMPREPLY[@]}")",
             "bash", line});
    EXPECT_THAT(result, SucceedsSilently());
    return base::split(result.out, " \n");
  }
};

TEST_F(Manuals, HaveEveryOptionOfEveryCommand) {
  REQUIRE_PROGRAM("groff", "groff-base");
  const test::Run page =
      run({"groff", "-man", "-Tascii", "-ww", "-P-cbou", "prefix/share/man/man1/clpc.1"});
  ASSERT_THAT(page, SucceedsSilently());
  EXPECT_THAT(page.out, HasSubstr("--no-source\n              Leave the source out of the bundle"));
  EXPECT_THAT(page.out, HasSubstr("spirv[:VERSION]"));

  for (const std::string command :
       {"clpc", "clpc devices", "clpc targets", "clpc inspect", "clpc merge", "clpc check",
        "clpc cache", "clpc-device list", "clpc-device add", "clpc-device load"}) {
    SCOPED_TRACE(command);
    EXPECT_THAT(page.out, HasSubstr(command == "clpc" ? "clpc [options] FILE.cl"
                                                      : "Usage: " + command + " [OPTIONS]"));
    const Words offered = complete(command + " -");
    EXPECT_THAT(offered, Contains("--help"));
    const std::string help = run({"sh", "-c", "prefix/bin/" + command + " --help"}).out;
    EXPECT_EQ(help.find("Usage:"), help.rfind("Usage:"));
    for (const std::string& word : base::split(help.substr(help.find("Options:")), " ,\n")) {
      if (base::starts_with(word, "--") && word.find_first_of("')=;.") == std::string::npos) {
        EXPECT_THAT(page.out, HasSubstr(word));
        EXPECT_THAT(offered, Contains(word));
      }
    }
  }
}

TEST_F(Manuals, TheReferenceIsUpToDate) {
  EXPECT_TRUE(run({"python3", checked_in("cmake/manuals/reference.py")}).out ==
              read("prefix/share/doc/clpc/docs/reference.md"))
      << "run: python3 cmake/manuals/reference.py > docs/reference.md";
}

TEST_F(Manuals, TroubleshootingQuotesOnlyMessagesThatExist) {
  std::string programs;
  for (const char* name : {"bin/clpc", "lib/clpc/libclpc-compiler.so", "bin/clpc-device",
                           "lib/libclpc.a", "lib/libclpc-layer.so", "include/clpc/handle.hpp"}) {
    programs += read(std::string{"prefix/"} + name);
  }
  std::size_t count = 0;
  for (const std::string& line :
       base::split(read("prefix/share/doc/clpc/docs/troubleshooting.md"), "\n")) {
    if (base::starts_with(line, "| `")) {
      const std::string message = base::split(line, "`")[1];
      EXPECT_TRUE(base::contains(programs, message)) << message;
      ++count;
    }
  }
  EXPECT_GT(count, 20U);
}

TEST_F(Manuals, HaveEveryTarget) {
  const std::string page = read("prefix/share/man/man1/clpc.1");
  const Words offered = complete("clpc -t ");
  for (const std::string& line : base::split(clpc({"targets"}).out, "\n")) {
    if (line[0] != ' ') {
      const std::string usage = line.substr(0, line.find(' '));
      EXPECT_THAT(page, HasSubstr(usage));
      // "spirv[:VERSION]" gives "spirv", and "amd:ARCH" gives "amd:".
      EXPECT_THAT(offered,
                  Contains(usage.substr(
                      0, std::min(usage.find('['), std::min(usage.find(':'), usage.size()) + 1))));
    }
  }
}

TEST_F(Manuals, CompleteCommandsAndValues) {
  write("input.cl", "");
  EXPECT_THAT(complete("clpc in"), ElementsAre("inspect", "input.cl"));
  EXPECT_THAT(complete("clpc-device l"), ElementsAre("list", "load"));
  EXPECT_THAT(complete("clpc inspect --d"), ElementsAre("--disassemble"));
  EXPECT_THAT(complete("clpc k.cl -t "), IsSupersetOf({"native", "spirv", "spirv32"}));
  EXPECT_THAT(complete("clpc -t spirv,nat"), ElementsAre("spirv,native"));
  EXPECT_THAT(complete("clpc --target=spirv:1.0,nat"), ElementsAre("1.0,native"));
  EXPECT_THAT(complete("clpc --emit cl"), ElementsAre("clpb"));
  EXPECT_THAT(complete("clpc -cl-std=CL3"), ElementsAre("CL3.0", "CL3.1"));
  EXPECT_THAT(complete("clpc -cl-fast"), ElementsAre("-cl-fast-relaxed-math"));
  EXPECT_THAT(complete("clpc devices --device gpu+v"), ElementsAre("gpu+vendor="));
  EXPECT_THAT(complete("clpc cache --c"), ElementsAre("--clear"));
  EXPECT_THAT(complete("clpc check --format "), ElementsAre("text", "json", "sarif", "github"));
  EXPECT_THAT(complete("clpc check --profile opencl-1"), ElementsAre("opencl-1.2"));
  // Nothing, which leaves the word to Bash's completion of files.
  EXPECT_THAT(complete("clpc k.cl -o "), ElementsAre());
}

}  // namespace
}  // namespace clpc::test

// What the instrumented code finds, on each driver that takes it.
#include <random>
#include <regex>

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/this_process.hpp"
#include "compiler/random/generator.hpp"
#include "sanitizing.hpp"

namespace clpc::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::IsEmpty;

Words lines_of(const std::string& text) {
  Words lines;
  std::istringstream stream{text};
  for (std::string line; std::getline(stream, line);) {
    lines.push_back(line);
  }
  return lines;
}

/// What the comments of bugs.cl say.
struct Expectations {
  /// "KERNEL NAME"
  std::set<std::string> required;
  /// "KERNEL NAME LINE"
  std::set<std::string> allowed;
};

Expectations read_expectations(const std::string& text) {
  const std::regex heading{R"(KERNEL\((\w+)\).*)"};
  const std::regex comment{R"(.*// finds: ([a-z-]+)( in (\w+))?(; may find: (.*))?)"};
  Expectations all;
  std::string kernel;
  unsigned number = 0;
  for (const std::string& line : lines_of(text)) {
    const std::string at = " " + std::to_string(++number);
    if (std::smatch parts; std::regex_match(line, parts, heading)) {
      kernel = parts[1];
    } else if (std::regex_match(line, parts, comment)) {
      const std::string owner = (parts[3].matched ? parts[3].str() : kernel) + " ";
      all.required.insert(owner + parts[1].str());
      all.allowed.insert({owner + parts[1].str() + at, owner + parts[5].str() + at});
    }
  }
  return all;
}

class KernelBugs : public SanitizingTest, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    REQUIRE_DRIVER(GetParam());
    use(GetParam());
    variables["CLPC_CACHE_DIR"] = path("cache");
  }

  const std::string bugs = checked_in("tests/sanitizer/bugs.cl");
};

TEST_P(KernelBugs, EachIsFoundAtItsLine) {
  const Expectations expected = read_expectations(base::read_file(bugs));
  ASSERT_GE(expected.required.size(), 40U);
  std::set<std::string> found;
  for (const json& finding : findings_of(host({"all", bugs, ""}))) {
    const std::string what =
        finding["kernel"].get<std::string>() + " " + finding["name"].get<std::string>();
    found.insert(what);
    EXPECT_THAT(expected.allowed, testing::Contains(what + " " + finding["line"].dump()));
  }
  EXPECT_THAT(found, testing::IsSupersetOf(expected.required));
  EXPECT_THAT(report["not_checked"], IsEmpty());
}

TEST_P(KernelBugs, NothingIsFoundOnceTheyAreMendedAndTheValuesAreThePlainRuns) {
  EXPECT_THAT(findings_of(host({"all", bugs, "-DMENDED"})), IsEmpty());
  EXPECT_THAT(report["not_checked"], IsEmpty());
  const Words cleared = host({"all-cleared", bugs, "-DMENDED"});
  findings_of(cleared);
  EXPECT_EQ(printed, run(cleared, variables).out);
}

TEST_P(KernelBugs, AProductAndASumRoundAsInThePlainRun) {
  write("k.cl", R"(kernel void k(global int* out, global int* in, local int* tile, int n) {
    const float x = 1 + in[get_global_id(0)] * 0x1p-12f;
    out[get_global_id(0)] = as_int(x * x - 1);
  })");
  const Words command = host({"all-cleared", "k.cl", ""});
  EXPECT_THAT(findings_of(command), IsEmpty());
  EXPECT_THAT(report["not_checked"], IsEmpty());
  EXPECT_EQ(printed, run(command, variables).out);
}

using AgainstOclgrind = SanitizingTest;

/// The tests above show that the sanitizer finds what the comments say.
TEST_F(AgainstOclgrind, ItFindsNothingThatTheSanitizerMisses) {
  REQUIRE_DRIVER("oclgrind");
  use("oclgrind");
  variables.insert({{"OCLGRIND_DATA_RACES", "1"},
                    {"OCLGRIND_UNINITIALIZED", "1"},
                    {"OCLGRIND_MAX_ERRORS", "1000000"}});
  const std::string bugs = checked_in("tests/sanitizer/bugs.cl");
  const Expectations expected = read_expectations(base::read_file(bugs));
  std::set<std::string> required;
  for (const std::string& each : expected.allowed) {
    required.insert(each.substr(0, each.rfind(' ')));
  }
  const std::pair<const char*, const char*> names[] = {{"race", "data-race"},
                                                       {"divergence", "divergent-barrier"},
                                                       {"Uninitialized", "uninitialized"},
                                                       {"aligned", "misaligned"},
                                                       {"read-only", "wrong-argument"},
                                                       {"", "out-of-bounds"}};
  const Words lines = lines_of(run(host({"all", bugs, ""}), variables).err);
  std::set<std::string> found;
  for (std::size_t i = 1; i < lines.size(); ++i) {
    if (base::starts_with(lines[i], "\tKernel:")) {
      const std::string kernel = base::split(lines[i], "\t ").back();
      const std::string name =
          std::find_if(std::begin(names), std::end(names), [&](const auto& each) {
            return base::contains(lines[i - 1], each.first);
          })->second;
      // It also takes what a bad read gave for uninitialized.
      if (name != "uninitialized" || required.count(kernel + " out-of-bounds") == 0) {
        found.insert(kernel + " " + name);
      }
    }
  }
  EXPECT_GE(found.size(), 30U);
  EXPECT_THAT(required, testing::IsSupersetOf(found));
}

/// Through the pointers that each of the program's functions has in a struct.
std::string with_bad_access(const std::string& source, unsigned seed, unsigned& line) {
  std::minstd_rand dice{seed};
  const Words accesses{"rooms.global_room[160 + id % 3] = 1;",
                       "HASH(rooms.local_room[64 + id]);",
                       "HASH(rooms.constant_room[-1 - (int)id]);",
                       "rooms.private_room[8 + id] = 1;",
                       "HASH(vload4(40 + id, out).y);",
                       "own[id + 1] += 2;",
                       "atomic_inc(tile + 49 + id * 8);"};
  Words lines = lines_of(source);
  std::vector<unsigned> places;
  bool is_in_kernel = false;
  for (unsigned i = 0; i < lines.size(); ++i) {
    const bool starts_statement = lines[i].size() > 2 && lines[i].find_first_not_of(" }") == 2;
    if (is_in_kernel && starts_statement && !base::ends_with(lines[i], random::kept_mark)) {
      places.push_back(i);
    }
    is_in_kernel |= base::starts_with(lines[i], "kernel ");
  }
  line = places.at(dice() % places.size()) + 1;
  lines.insert(lines.begin() + line - 1, accesses[dice() % accesses.size()]);
  return base::join(lines, "\n");
}

TEST_P(KernelBugs, RandomProgramsKeepTheirValuesAndAPlantedAccessIsFound) {
  const std::string given = base::environment("CLPC_TEST_SEED");
  const unsigned first = given.empty() ? 1 : std::stoul(given);
  for (unsigned seed = first; seed < first + 3; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const std::string source = random::generate(seed, false);
    write("k.cl", source);
    const Words command = host({"random", "k.cl"});
    EXPECT_THAT(findings_of(command), IsEmpty());
    EXPECT_EQ(printed, run(command, variables).out);

    unsigned line = 0;
    write("k.cl", with_bad_access(source, seed, line));
    EXPECT_THAT(places_of(findings_of(command, {"--only", "out-of-bounds"})),
                ElementsAre("out-of-bounds at " + std::to_string(line)));
  }
}

INSTANTIATE_TEST_SUITE_P(Slowly, KernelBugs,
                         testing::ValuesIn(Driver::current().is_gpu ? Words{"nvidia"}
                                                                    : Words{"intel", "pocl7"}));

}  // namespace
}  // namespace clpc::test

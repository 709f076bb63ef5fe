#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "base/this_process.hpp"
#include "stand_ins/faults.hpp"

namespace clpc::test {

/// Runs application.cpp around a recording in the workspace's folder `kept`.
class RecordingTest : public CommandTest {
 protected:
  static Words application(Words arguments) {
    arguments.insert(arguments.begin(), program("application"));
    return arguments;
  }

  /// A sanitized clpc has a layer that only a sanitized program can load.
  static std::string program(const std::string& name) {
    const std::filesystem::path compiler = base::environment("CLPC_TEST_COMPILER");
    const std::filesystem::path own = compiler.parent_path() / "../tests/layer" / name;
    return !compiler.empty() && exists(own) ? own.string() : built("tests/layer/" + name);
  }

  void use(const std::string& name) {
    driver = name;
    variables = Driver::named(name).alone();
  }

  /// Gives what a plain, a recorded and a replayed run all print.
  std::string same_transcript(const Words& arguments) const {
    const test::Run plain = run(application(arguments), variables);
    EXPECT_THAT(plain, Succeeds());
    EXPECT_EQ(record(arguments).out, plain.out);
    EXPECT_THAT(precompile(), Succeeds());
    EXPECT_EQ(served(arguments), plain.out);
    return plain.out;
  }

  test::Run under(Words clpc_words, const Words& command, const Variables& further = {}) const {
    clpc_words.emplace_back("--");
    clpc_words.insert(clpc_words.end(), command.begin(), command.end());
    Variables all = further;
    all.insert(variables.begin(), variables.end());
    return clpc(clpc_words, all);
  }

  test::Run record(const Words& arguments) const {
    return under({"record", "kept"}, application(arguments));
  }
  test::Run precompile() const { return clpc({"precompile", "kept"}, variables); }

  void prepare(const Words& arguments) const {
    ASSERT_THAT(record(arguments), Succeeds());
    ASSERT_THAT(precompile(), Succeeds());
  }

  /// What the application prints. It must all be served, in front of a driver that compiles
  /// nothing.
  std::string served(const Words& arguments) const {
    const test::Run result =
        under({"replay", "kept", "--strict", "--report", "report"}, application(arguments),
              Driver::named(driver).is_gpu ? Variables{} : with_fault("refuse source", driver));
    EXPECT_THAT(result, Succeeds());
    EXPECT_GT(report()["served"], 0) << result;
    EXPECT_EQ(report()["missed"], 0) << result;
    return result.out;
  }

  /// What it prints, and then the reason for its first miss.
  std::string missed(const Words& arguments, const Variables& further = {}) const {
    const test::Run result =
        under({"replay", "kept", "--report", "report"}, application(arguments), further);
    return result.out + (report()["missed"] == 0
                             ? "no miss"
                             : report()["misses"][0]["reason"].get<std::string>());
  }

  nlohmann::json report() const { return nlohmann::json::parse(read("report")); }

  Words kept(const std::string& extension) const {
    Words names;
    for (const std::string& name : files()) {
      if (base::starts_with(name, "kept/") && base::ends_with(name, extension)) {
        names.push_back(name);
      }
    }
    return names;
  }

  nlohmann::json programs(const std::string& folder = "kept") const {
    return nlohmann::json::parse(clpc({"inspect", folder, "--json"}).out)["programs"];
  }

  std::string driver = Driver::current().name;
  Variables variables;
};

inline constexpr const char* value_kernel =
    "kernel void k(global int* out) { out[get_global_id(0)] = VALUE; }\n";

/// On Oclgrind, which compiles quickly.
class QuickRecordingTest : public RecordingTest {
 protected:
  void SetUp() override {
    REQUIRE_DRIVER("oclgrind");
    use("oclgrind");
    write("k.cl", value_kernel);
  }

  const Words seven{"run", "k.cl", "-DVALUE=7", "1"};
};

}  // namespace clpc::test

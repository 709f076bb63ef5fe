// Running `clpc check` and reading what it finds.
#pragma once

#include <nlohmann/json.hpp>

#include "support/workspace.hpp"

namespace clpc::test {

class CheckTest : public CommandTest {
 protected:
  /// The JSON report on `source`, as k.cl.
  nlohmann::json report(const std::string& source, Words options = {}) const {
    write("k.cl", source);
    options.insert(options.begin(), {"check", "k.cl", "--format", "json"});
    const test::Run run = clpc(options);
    nlohmann::json result = nlohmann::json::parse(run.out);
    EXPECT_EQ(run.status, result["errors"] == 0 ? 0 : 1) << run;
    return result;
  }

  /// Such as "warning plain-inline".
  Words findings(const std::string& source, const Words& options = {}) const {
    const nlohmann::json result = report(source, options);
    Words names;
    for (const nlohmann::json& finding : result["findings"]) {
      names.push_back(finding["severity"].get<std::string>() + " " +
                      finding["name"].get<std::string>());
    }
    return names;
  }
};

/// A source with `` `this`that` `` in it is two sources: one with each of those.
inline std::string with_side(const std::string& source, bool first) {
  std::string text;
  int part = 0;
  for (const char letter : source) {
    if (letter == '`') {
      part = (part + 1) % 3;
    } else if (part == 0 || (part == 1) == first) {
      text += letter;
    }
  }
  return text;
}

}  // namespace clpc::test

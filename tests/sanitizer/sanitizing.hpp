#pragma once

#include <nlohmann/json.hpp>

#include "support/drivers.hpp"

namespace clpc::test {

/// Runs host.cpp under `clpc sanitize`.
class SanitizingTest : public CommandTest {
 protected:
  static Words host(Words arguments) {
    arguments.insert(arguments.begin(), built("tests/sanitizer/sanitized_host"));
    return arguments;
  }

  void use(const std::string& driver) { variables = Driver::named(driver).alone(); }

  test::Run sanitize(Words options, const Words& command) const {
    options.insert(options.begin(), "sanitize");
    options.emplace_back("--");
    options.insert(options.end(), command.begin(), command.end());
    return clpc(options, variables);
  }

  /// Keeps the whole report in `report`, and what the command printed in `printed`.
  nlohmann::json findings_of(const Words& command, Words options = {}) {
    options.insert(options.end(), {"--format", "json", "-o", "report"});
    const test::Run result = sanitize(options, command);
    report = nlohmann::json::parse(read("report"));
    EXPECT_EQ(result.status, report["findings"].empty() ? 0 : 1) << result;
    printed = result.out;
    return report["findings"];
  }

  /// "NAME at LINE" for each.
  static Words places_of(const nlohmann::json& findings) {
    Words places;
    for (const nlohmann::json& each : findings) {
      places.push_back(each["name"].get<std::string>() + " at " + each["line"].dump());
    }
    return places;
  }

  Variables variables;
  nlohmann::json report;
  std::string printed;
};

}  // namespace clpc::test

#include <algorithm>
#include <sstream>

#include "tool/commands.hpp"
#include "tool/survey.hpp"

namespace clpc::tool {

Survey survey_machine(const Arguments& arguments, std::ostream& log) {
  constexpr unsigned longest_start = 60;
  std::ostringstream ignored;
  return {std::chrono::seconds{std::min(arguments.timeout_seconds, longest_start)},
          arguments.no_warnings || arguments.quiet_start ? ignored : log};
}

void list(const Arguments& arguments, std::ostream& out, std::ostream& log) {
  const detail::Selector selector{arguments.selector};
  const Survey survey = survey_machine(arguments, log);
  Json platforms = survey.platforms();
  if (!arguments.selector.empty() || survey.summaries().empty()) {
    for (Json& platform : platforms) {
      platform["devices"].clear();
    }
    for (const std::size_t index : selector.require(survey.summaries())) {
      const detail::DeviceSummary& device = survey.summaries()[index];
      platforms[device.platform_index]["devices"].push_back(
          survey.platforms()[device.platform_index]["devices"][device.device_index]);
    }
    platforms.erase(
        std::remove_if(platforms.begin(), platforms.end(),
                       [](const Json& platform) { return platform["devices"].empty(); }),
        platforms.end());
  }
  std::ostringstream text;
  if (arguments.json) {
    text << json_text({{"platforms", platforms}, {"registry", registry_paths()}}) << '\n';
  } else {
    print_platforms(platforms, text);
  }
  if (arguments.output.empty()) {
    out << text.str();
  } else {
    detail::write_file(arguments.output, text.str());
  }
}

}  // namespace clpc::tool

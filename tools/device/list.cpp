#include <algorithm>
#include <sstream>

#include "base/packing.hpp"
#include "tools/device/commands.hpp"
#include "tools/device/printing.hpp"
#include "tools/device/survey.hpp"

namespace clpc::device_tool {

Survey survey_machine(const Arguments& arguments, std::ostream& log) {
  constexpr unsigned longest_start = 60;
  std::ostringstream ignored;
  return {std::chrono::seconds{std::min(arguments.timeout_seconds, longest_start)},
          arguments.no_warnings || arguments.quiet_start ? ignored : log};
}

void list(const Arguments& arguments, std::ostream& out, std::ostream& log) {
  const devices::Selector selector{arguments.selector};
  const Survey survey = survey_machine(arguments, log);
  devices::Machine machine = survey.machine();
  if (!arguments.selector.empty() || survey.devices().empty()) {
    for (devices::Platform& platform : machine.platforms) {
      platform.devices.clear();
    }
    for (const std::size_t index : selector.require(survey.devices())) {
      machine.platforms[survey.addresses()[index].listed_platform].devices.push_back(
          survey.devices()[index]);
    }
    auto& platforms = machine.platforms;
    platforms.erase(std::remove_if(platforms.begin(), platforms.end(),
                                   [](const auto& platform) { return platform.devices.empty(); }),
                    platforms.end());
  }
  std::ostringstream text;
  if (arguments.packed) {
    text << base::pack(machine);
  } else if (arguments.json) {
    text << json_text(machine_json(machine)) << '\n';
  } else {
    print_machine(machine, text);
  }
  if (arguments.output.empty()) {
    out << text.str();
  } else {
    base::write_file(arguments.output, text.str());
  }
}

}  // namespace clpc::device_tool

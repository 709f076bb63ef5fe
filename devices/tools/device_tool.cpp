#include "devices/tools/device_tool.hpp"

#include <filesystem>
#include <sstream>

#include "base/packing.hpp"
#include "base/process/child.hpp"
#include "base/process/installed.hpp"
#include "base/process/scratch.hpp"
#include "devices/driver_settings.hpp"
#include "devices/identity.hpp"

namespace clpc::devices {

std::string device_tool_path() {
  const std::filesystem::path self = process::own_path();
  std::string path = process::find_program("clpc-device", {self.parent_path()});
  if (path.empty()) {
    throw base::setup_failure("clpc-device is neither beside '" + self.string() + "' nor on PATH");
  }
  return path;
}

void run_device_tool(std::vector<std::string> arguments, std::ostream& log) {
  const process::ScratchFolder scratch;
  const std::string error = scratch / "error";
  arguments.insert(arguments.begin(), {device_tool_path(), "--error-file", error});
  process::Outcome outcome = process::run_program(arguments);
  if (std::filesystem::exists(error)) {
    outcome.result = base::read_file(error);
    outcome.is_reported = false;
  }
  outcome.take(log, "clpc-device");
}

Machine survey_drivers(const std::string& selector, unsigned timeout_seconds, std::ostream& log) {
  const process::ScratchFolder scratch;
  const std::string timeout = std::to_string(timeout_seconds);
  std::ostringstream warnings;
  try {
    run_device_tool(
        {"list", "--packed", "-o", scratch / "machine", "--timeout", timeout, "--device", selector},
        warnings);
  } catch (const std::exception&) {
    log << warnings.str();
    throw;
  }
  log << warnings.str();

  auto machine = base::unpack<Machine>(base::read_file(scratch / "machine"));
  std::string identity =
      base::pack(warnings.str(), machine.registry) + process::files_identity({device_tool_path()});
  for (const Platform& platform : machine.platforms) {
    // A driver that is built again often keeps its version.
    identity += process::files_identity(platform.libraries);
    for (const Description& device : platform.devices) {
      identity += base::pack(device.position, build_identity(device));
    }
  }
  process::note({"drivers", {selector, timeout}}, identity);
  return machine;
}

std::string settings_of_drivers() {
  std::string settings = base::pack(driver_variables(), intel_driver_variables());
  process::note({"settings of drivers", {}}, settings);
  return settings;
}

void ask(const process::Question& question) {
  if (question.kind == "drivers") {
    std::ostringstream ignored;
    survey_drivers(question.subject.at(0), std::stoul(question.subject.at(1)), ignored);
  } else if (question.kind == "settings of drivers") {
    settings_of_drivers();
  } else {
    process::ask(question);
  }
}

}  // namespace clpc::devices

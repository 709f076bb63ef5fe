#include "compiler/targets/native/device_tool.hpp"

#include <filesystem>

#include "base/process/child.hpp"
#include "base/process/installed.hpp"
#include "base/process/scratch.hpp"

namespace clpc::compiler {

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

}  // namespace clpc::compiler

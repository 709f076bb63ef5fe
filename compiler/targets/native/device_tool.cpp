#include "targets/native/device_tool.hpp"

#include <llvm/Support/FileSystem.h>

#include <filesystem>

#include "process/child.hpp"
#include "system/text.hpp"

namespace clpc::compiler {

std::string device_tool_path() {
  static int anchor = 0;
  const std::filesystem::path self = llvm::sys::fs::getMainExecutable("clpc", &anchor);
  std::string path = process::find_program("clpc-device", {self.parent_path()});
  if (path.empty()) {
    throw process::setup_failure("clpc-device is neither beside '" + self.string() +
                                 "' nor on PATH");
  }
  return path;
}

void run_device_tool(std::vector<std::string> arguments, std::ostream& log) {
  constexpr std::string_view error_prefix = "clpc: error: ";
  arguments.insert(arguments.begin(), device_tool_path());
  process::Outcome outcome = process::run_program(arguments);
  const std::size_t error = outcome.output.find(error_prefix);
  if (outcome.exit_code != 0 && error != std::string::npos) {
    outcome.result = detail::trimmed(outcome.output.substr(error + error_prefix.size()));
    outcome.output.resize(error);
  }
  outcome.take(log, "clpc-device");
}

}  // namespace clpc::compiler

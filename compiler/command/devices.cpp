#include "command/commands.hpp"
#include "process/scratch.hpp"
#include "system/files.hpp"
#include "targets/native/device_tool.hpp"

namespace clpc::compiler {

void list_devices(const Arguments& arguments, std::ostream& out, std::ostream& log) {
  const process::ScratchFolder scratch;
  std::vector<std::string> command{"list", "-o", scratch / "devices", "--timeout",
                                   std::to_string(arguments.tools.timeout_seconds)};
  if (arguments.json) {
    command.emplace_back("--json");
  }
  if (!arguments.selector.empty()) {
    command.push_back("--device=" + arguments.selector);
  }
  run_device_tool(command, log);
  out << detail::read_file(scratch / "devices");
}

}  // namespace clpc::compiler

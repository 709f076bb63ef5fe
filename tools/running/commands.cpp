#include "tools/running/commands.hpp"

#include <iostream>

namespace clpc::tools {

std::optional<int> run_application(const std::vector<std::string>& command) {
  if (command.size() < 2 || !runs_application(command[1]) || command[1] == "sanitize") {
    return std::nullopt;
  }
  const Arguments arguments = parse_arguments({command.begin() + 1, command.end()}, {}, std::cout);
  if (arguments.command == Command::done) {
    return 0;
  }
  const auto run = arguments.command == Command::record   ? record
                   : arguments.command == Command::replay ? replay
                                                          : prune;
  return run(arguments.running, std::cerr);
}

}  // namespace clpc::tools

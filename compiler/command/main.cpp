#include <iostream>

#include "command/commands.hpp"
#include "targets/table.hpp"

namespace clpc::compiler {
namespace {

process::Status run(const Arguments& arguments) {
  switch (arguments.command) {
    case Command::compile:
      return compile(arguments, std::cerr);
    case Command::devices:
      list_devices(arguments, std::cout, std::cerr);
      break;
    case Command::targets:
      print_targets(arguments.tools, std::cout);
      break;
    case Command::inspect:
      inspect(arguments, std::cout);
      break;
    case Command::merge:
      merge(arguments);
      break;
    case Command::done:
      break;
  }
  if (!std::cout.flush()) {
    throw process::setup_failure("cannot write to standard output");
  }
  return process::Status::success;
}

}  // namespace
}  // namespace clpc::compiler

int main(int argc, char** argv) {
  try {
    return static_cast<int>(
        clpc::compiler::run(clpc::compiler::parse_arguments({argv + 1, argv + argc}, std::cout)));
  } catch (const std::exception& error) {
    return static_cast<int>(clpc::process::report(error, std::cerr));
  }
}

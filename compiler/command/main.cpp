#include <iostream>

#include "command/commands.hpp"
#include "targets/table.hpp"

#ifdef CLPC_WITH_OPENCLC
#include "openclc/openclc.hpp"
#endif

namespace clpc::compiler {
namespace {

process::Status run(const Arguments& arguments) {
  switch (arguments.command) {
    case Command::compile:
      return compile(arguments, std::cerr);
    case Command::check:
      return check(arguments, std::cout, std::cerr);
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
  return process::Status::success;
}

process::Status run(const std::vector<std::string>& words) {
  const process::Status status = run(parse_arguments(words, std::cout));
  if (!std::cout.flush()) {
    throw process::setup_failure("cannot write to standard output");
  }
  return status;
}

}  // namespace
}  // namespace clpc::compiler

int main(int argc, char** argv) {
  try {
#ifdef CLPC_WITH_OPENCLC
    if (const auto status =
            clpc::openclc::run_if_asked({argv, argv + argc}, std::cout, std::cerr)) {
      return static_cast<int>(*status);
    }
#endif
    return static_cast<int>(clpc::compiler::run(std::vector<std::string>{argv + 1, argv + argc}));
  } catch (const std::exception& error) {
    return static_cast<int>(clpc::process::report(error, std::cerr));
  }
}

#include "base/process/foreground.hpp"

#include "base/process/primitives.hpp"
#include "base/windows/api.hpp"

namespace clpc::process {
namespace {

/// The console tells the program too.
BOOL WINAPI outlast_interruption(DWORD event) {
  return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT ? TRUE : FALSE;
}

}  // namespace

int run_in_foreground(const std::vector<std::string>& command) {
  const ProcessId program = start_program(command, nullptr);
  SetConsoleCtrlHandler(outlast_interruption, TRUE);
  const int status = wait_for(program, true, false)->exit_code;
  SetConsoleCtrlHandler(outlast_interruption, FALSE);
  return status;
}

}  // namespace clpc::process

#include "base/process/foreground.hpp"

#include <sys/wait.h>

#include <cerrno>
#include <csignal>

#include "base/process/primitives.hpp"

namespace clpc::process {
namespace {

volatile pid_t foreground = 0;

/// What a terminal sends has no sender, and reaches the program by itself.
void pass_on(int signal, siginfo_t* sent, void* /*context*/) {
  if (sent->si_pid != 0) {
    kill(foreground, signal);
  }
}

}  // namespace

int run_in_foreground(const std::vector<std::string>& command) {
  foreground = static_cast<pid_t>(start_program(command, nullptr));
  struct sigaction passing{};
  passing.sa_sigaction = pass_on;
  passing.sa_flags = SA_SIGINFO;
  std::vector<std::pair<int, struct sigaction>> earlier;
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2}) {
    sigaction(signal, &passing, &earlier.emplace_back(signal, passing).second);
  }
  int status = 0;
  while (waitpid(foreground, &status, 0) < 0 && errno == EINTR) {
  }
  for (const auto& [signal, action] : earlier) {
    sigaction(signal, &action, nullptr);
  }
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace clpc::process

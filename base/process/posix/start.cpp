#include "base/process/start.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <initializer_list>

namespace clpc::process {

std::vector<std::string> prepare(int argc, char** argv) {
  // While it is ignored, children end with no status to wait for.
  std::signal(SIGCHLD, SIG_DFL);
  // The next file to be opened would take a closed stream's place. Writing a result must still
  // fail.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) {
      open("/dev/null", stream == STDERR_FILENO ? O_WRONLY : O_RDONLY);
    }
  }
  return {argv, argv + argc};
}

unsigned file_mode_mask() {
  const mode_t mask = umask(0);
  umask(mask);
  return mask;
}

}  // namespace clpc::process

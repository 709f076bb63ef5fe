#include "base/process/primitives.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <cerrno>
#include <csignal>
#include <cstring>
#include <iostream>

#include "base/failure.hpp"
#include "base/process/posix/stack_guard.hpp"
#include "base/text.hpp"

namespace clpc::process {
namespace {

base::Failure failure_to(const std::string& action) {
  const char* reason = std::strerror(errno);
  return base::setup_failure("cannot " + action + ": " + reason);
}

/// Has this process killed when its parent ends, even if that has just happened.
void end_with(pid_t parent) {
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
  if (getppid() != parent) {
    _exit(1);
  }
}

void write_streams_to(std::FILE* output) {
  dup2(fileno(output), STDOUT_FILENO);
  dup2(fileno(output), STDERR_FILENO);
}

}  // namespace

Job forked(Job::Work work) {
  return {std::move(work), {}};
}

base::File temporary_file() {
  base::File file{std::tmpfile()};
  if (!file) {
    throw failure_to("create a temporary file");
  }
  return file;
}

ProcessId start_program(const std::vector<std::string>& command, std::FILE* output) {
  std::vector<char*> words;
  for (const std::string& word : command) {
    words.push_back(const_cast<char*>(word.c_str()));
  }
  words.push_back(nullptr);
  // posix_spawn cannot have the program end with this process. An exec closes this pipe.
  int pipe_ends[2];
  const pid_t parent = getpid();
  const pid_t id = pipe2(pipe_ends, O_CLOEXEC) == 0 ? fork() : -1;
  if (id < 0) {
    throw failure_to("start a process");
  }
  if (id == 0) {
    end_with(parent);
    if (output != nullptr) {
      write_streams_to(output);
    }
    execvp(words[0], words.data());
    const int error = errno;
    _exit(write(pipe_ends[1], &error, sizeof error) > 0 ? 127 : 126);
  }
  close(pipe_ends[1]);
  int error = 0;
  while (read(pipe_ends[0], &error, sizeof error) < 0 && errno == EINTR) {
  }
  close(pipe_ends[0]);
  if (error != 0) {
    waitpid(id, nullptr, 0);
    throw base::setup_failure("cannot run '" + command[0] + "': " + std::strerror(error));
  }
  return id;
}

ProcessId start_job(const Job& job, std::FILE* result, std::FILE* output) {
  std::cout.flush();
  std::fflush(nullptr);
  const pid_t parent = getpid();
  const pid_t id = fork();
  if (id < 0) {
    throw failure_to("start a process");
  }
  if (id == 0) {
    end_with(parent);
    guard_stack();
    write_streams_to(output);
    // No destructors: they belong to the parent, and drivers are known to crash in theirs.
    _exit(do_job(job, result));
  }
  return id;
}

std::optional<Ending> wait_for(ProcessId process, bool blocks, bool is_job) {
  int status = 0;
  const pid_t ended = waitpid(static_cast<pid_t>(process), &status, blocks ? 0 : WNOHANG);
  if (ended < 0 && errno != EINTR) {
    throw failure_to("wait for a process");
  }
  if (ended != process) {
    return std::nullopt;
  }
  if (WIFSIGNALED(status)) {
    return Ending{0, std::string{"crashed ("} + strsignal(WTERMSIG(status)) + ")"};
  }
  if (is_job && WEXITSTATUS(status) == stack_overflow_status) {
    return Ending{stack_overflow_status,
                  "reached the limit of " + base::bytes_text(stack_limit()) +
                      " of stack. Split any expression or statement that has thousands of terms "
                      "or levels, or raise the limit with 'ulimit -s'"};
  }
  return Ending{WEXITSTATUS(status)};
}

ProcessId await_any(const std::vector<ProcessId>& /*processes*/) {
  siginfo_t info{};
  while (waitid(P_ALL, 0, &info, WEXITED | WNOWAIT) != 0) {
    if (errno != EINTR) {
      throw failure_to("wait for a process");
    }
  }
  return info.si_pid;
}

void stop(ProcessId process) {
  kill(static_cast<pid_t>(process), SIGKILL);
  waitpid(static_cast<pid_t>(process), nullptr, 0);
}

}  // namespace clpc::process

#include "base/process/child.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <iostream>
#include <list>
#include <thread>

#include "base/process/stack_guard.hpp"
#include "base/text.hpp"

namespace clpc::process {
namespace {

/// One of these ends the result. Without it, something called `exit` in the middle of the work.
constexpr char plain_mark = '.';
constexpr char reported_mark = '!';

base::File temporary_file() {
  base::File file{std::tmpfile()};
  if (!file) {
    throw base::setup_failure(std::string{"cannot create a temporary file: "} +
                              std::strerror(errno));
  }
  return file;
}

std::string contents_of(std::FILE* file) {
  std::fseek(file, 0, SEEK_END);
  std::string bytes(static_cast<std::size_t>(std::max(std::ftell(file), 0L)), '\0');
  std::fseek(file, 0, SEEK_SET);
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file));
  return bytes;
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

[[noreturn]] void be_child(const Child::Work& work, std::FILE* result_file, std::FILE* output) {
  guard_stack();
  write_streams_to(output);
  std::string result;
  char end_mark = plain_mark;
  base::Status status = base::Status::success;
  try {
    result = work(std::cerr);
  } catch (const std::exception& error) {
    result = error.what();
    status = base::status_of(error);
    end_mark = base::is_reported(error) ? reported_mark : plain_mark;
  }
  if (std::fwrite(result.data(), 1, result.size(), result_file) == result.size() &&
      std::fflush(result_file) == 0) {
    std::fputc(end_mark, result_file);
  } else {
    std::perror("clpc: error: cannot write a temporary file");
    std::abort();
  }
  std::fflush(nullptr);
  // No destructors: they belong to the parent, and drivers are known to crash in theirs.
  _exit(static_cast<int>(status));
}

/// Blocks until some child has ended, and leaves it to be waited for.
pid_t await_any() {
  siginfo_t info{};
  while (waitid(P_ALL, 0, &info, WEXITED | WNOWAIT) != 0) {
    if (errno != EINTR) {
      throw base::setup_failure(std::string{"cannot wait for a process: "} + std::strerror(errno));
    }
  }
  return info.si_pid;
}

}  // namespace

std::string Outcome::failure_text(const std::string& program) const {
  return program + " " + (accident.empty() ? "failed" : accident) + ":\n" + base::trimmed(output);
}

std::string Outcome::take(std::ostream& log, const std::string& subject) {
  log << output;
  if (!accident.empty()) {
    throw base::kernel_failure(subject + " " + accident);
  }
  if (exit_code != 0) {
    const base::Status status =
        exit_code == 1 ? base::Status::bad_kernels : base::Status::bad_setup;
    if (is_reported) {
      throw base::ReportedFailure{status};
    }
    throw base::Failure{status, result};
  }
  return std::move(result);
}

Child::Child(const Work& work) : result_{temporary_file()}, output_{temporary_file()} {
  std::cout.flush();
  std::fflush(nullptr);
  const pid_t parent = getpid();
  id_ = fork();
  if (id_ < 0) {
    throw base::setup_failure(std::string{"cannot start a process: "} + std::strerror(errno));
  }
  if (id_ == 0) {
    end_with(parent);
    be_child(work, result_.get(), output_.get());
  }
}

pid_t spawn(const std::vector<std::string>& command, std::FILE* output) {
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
    throw base::setup_failure(std::string{"cannot start a process: "} + std::strerror(errno));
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

Child::Child(const std::vector<std::string>& command)
    : output_{temporary_file()}, id_{spawn(command, output_.get())} {}

Child::~Child() {
  if (id_ > 0) {
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }
}

Outcome Child::wait(TimeLimit limit) {
  Outcome outcome;
  int status = 0;
  for (;;) {
    const pid_t ended = waitpid(id_, &status, limit ? WNOHANG : 0);
    if (ended == id_) {
      break;
    }
    if (ended < 0 && errno != EINTR) {
      throw base::setup_failure(std::string{"cannot wait for a process: "} + std::strerror(errno));
    }
    if (limit && std::chrono::steady_clock::now() - start_ > *limit) {
      outcome.accident = "did not finish in " + std::to_string(limit->count()) + " s";
      outcome.output = contents_of(output_.get());
      return outcome;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds{2});
  }
  id_ = 0;
  outcome.output = contents_of(output_.get());
  outcome.result = result_ ? contents_of(result_.get()) : "";
  if (WIFSIGNALED(status)) {
    outcome.accident = std::string{"crashed ("} + strsignal(WTERMSIG(status)) + ")";
    return outcome;
  }
  outcome.exit_code = WEXITSTATUS(status);
  if (!result_) {
    outcome.is_reported = true;
  } else if (outcome.exit_code == stack_overflow_status) {
    outcome.accident = "reached the limit of " + base::bytes_text(stack_limit()) +
                       " of stack. Split any expression or statement that has thousands of terms "
                       "or levels, or raise the limit with 'ulimit -s'";
  } else if (outcome.result.empty()) {
    outcome.accident = "stopped with exit status " + std::to_string(outcome.exit_code);
  } else {
    outcome.is_reported = outcome.result.back() == reported_mark;
    outcome.result.pop_back();
  }
  return outcome;
}

void Pool::run(std::size_t count,
               const std::function<std::string(std::size_t, std::ostream&)>& work,
               const std::function<void(std::size_t, Outcome)>& ended) const {
  std::list<std::pair<std::size_t, Child>> running;
  for (std::size_t next = 0; next < count || !running.empty();) {
    if (next < count && running.size() < at_once) {
      running.emplace_back(next, [&](std::ostream& log) { return work(next, log); });
      ++next;
      continue;
    }
    if (before_waiting) {
      before_waiting(running.front().first);
    }
    // The oldest reaches a time limit first. It also stands in for a child that was inherited.
    const pid_t id = limit ? 0 : await_any();
    auto chosen = std::find_if(running.begin(), running.end(),
                               [&](const auto& each) { return each.second.id() == id; });
    chosen = chosen != running.end() ? chosen : running.begin();
    ended(chosen->first, chosen->second.wait(limit));
    running.erase(chosen);
  }
}

}  // namespace clpc::process

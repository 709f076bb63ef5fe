#include "process/child.hpp"

#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <iostream>
#include <thread>

#include "system/text.hpp"

namespace clpc::process {
namespace {

/// Ends the result. Without it, something called `exit` in the middle of the work.
constexpr char end_mark = '.';

detail::File temporary_file() {
  detail::File file{std::tmpfile()};
  if (!file) {
    throw setup_failure(std::string{"cannot create a temporary file: "} + std::strerror(errno));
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

[[noreturn]] void be_child(const Child::Work& work, std::FILE* result_file, std::FILE* output) {
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
  dup2(fileno(output), STDOUT_FILENO);
  dup2(fileno(output), STDERR_FILENO);
  std::string result;
  Status status = Status::success;
  try {
    result = work(std::cerr);
  } catch (const std::exception& error) {
    result = error.what();
    status = status_of(error);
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

}  // namespace

std::string Outcome::failure_text(const std::string& program) const {
  return program + " " + (accident.empty() ? "failed" : accident) + ":\n" + detail::trimmed(output);
}

std::string Outcome::take(std::ostream& log, const std::string& subject) {
  log << output;
  if (!accident.empty()) {
    throw kernel_failure(subject + " " + accident);
  }
  if (exit_code != 0) {
    throw Failure{exit_code == 1 ? Status::bad_kernels : Status::bad_setup, result};
  }
  return std::move(result);
}

Child::Child(const Work& work) : result_{temporary_file()}, output_{temporary_file()} {
  std::cout.flush();
  std::fflush(nullptr);
  id_ = fork();
  if (id_ < 0) {
    throw setup_failure(std::string{"cannot start a process: "} + std::strerror(errno));
  }
  if (id_ == 0) {
    be_child(work, result_.get(), output_.get());
  }
}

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
      throw setup_failure(std::string{"cannot wait for a process: "} + std::strerror(errno));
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
  outcome.result = contents_of(result_.get());
  if (WIFSIGNALED(status)) {
    outcome.accident = std::string{"crashed ("} + strsignal(WTERMSIG(status)) + ")";
    return outcome;
  }
  outcome.exit_code = WEXITSTATUS(status);
  if (outcome.result.empty()) {
    outcome.accident = "stopped with exit status " + std::to_string(outcome.exit_code);
  } else {
    outcome.result.pop_back();
  }
  return outcome;
}

pid_t Child::await_any() {
  siginfo_t info{};
  while (waitid(P_ALL, 0, &info, WEXITED | WNOWAIT) != 0) {
    if (errno != EINTR) {
      throw setup_failure(std::string{"cannot wait for a process: "} + std::strerror(errno));
    }
  }
  return info.si_pid;
}

Outcome run_program(const std::vector<std::string>& command, TimeLimit limit) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (const std::string& word : command) {
    arguments.push_back(const_cast<char*>(word.c_str()));
  }
  arguments.push_back(nullptr);
  Child child{[&](std::ostream&) -> std::string {
    execvp(arguments[0], arguments.data());
    throw setup_failure("cannot run '" + command[0] + "': " + std::strerror(errno));
  }};
  Outcome outcome = child.wait(limit);
  if (!outcome.result.empty()) {
    throw setup_failure(outcome.result);
  }
  // A program has no end mark to write, so its exit is no accident.
  if (detail::starts_with(outcome.accident, "stopped")) {
    outcome.accident.clear();
  }
  return outcome;
}

std::string find_program(const std::string& name, const std::vector<std::string>& folders) {
  std::vector<std::string> places = folders;
  for (std::string& folder : detail::split(detail::environment("PATH"), ":")) {
    places.push_back(std::move(folder));
  }
  for (const std::string& folder : places) {
    const std::filesystem::path path = std::filesystem::path{folder} / name;
    if (access(path.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(path)) {
      return path;
    }
  }
  return {};
}

}  // namespace clpc::process

// Work that may crash or hang runs in a child process. That holds for drivers and for LLVM.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/failure.hpp"
#include "base/files.hpp"

namespace clpc::process {

using TimeLimit = std::optional<std::chrono::seconds>;

struct Outcome {
  /// Empty if the work returned or threw. Otherwise such as "crashed (Segmentation fault)".
  std::string accident;
  int exit_code = 0;
  /// What the work returned, or the message that it threw.
  std::string result;
  /// All that the child wrote to stdout and stderr.
  std::string output;
  /// If it failed, the output says why, and there is no message to add.
  bool is_reported = false;

  bool succeeded() const { return accident.empty() && exit_code == 0; }

  /// "PROGRAM failed:", or its accident, and then its output.
  std::string failure_text(const std::string& program) const;

  /// Writes the output to `log`, and gives the result or throws what the work threw. An accident is
  /// thrown as a fault of the kernels: "SUBJECT crashed (…)".
  std::string take(std::ostream& log, const std::string& subject);
};

/// Starts a program from `PATH`. Without `output`, it writes to this process's streams. It is
/// killed if this process ends first.
pid_t spawn(const std::vector<std::string>& command, std::FILE* output);

/// It is killed when this object goes away.
class Child {
 public:
  /// What `work` writes to the stream joins the outcome's output.
  using Work = std::function<std::string(std::ostream& log)>;

  /// A forked copy, since the work needs this process' memory. It also ends with this process.
  explicit Child(const Work& work);
  /// A program, which is looked for on `PATH` and run with no shell.
  explicit Child(const std::vector<std::string>& command);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  pid_t id() const { return id_; }

  /// The limit counts from the child's start.
  Outcome wait(TimeLimit limit = {});

 private:
  /// Null for a program.
  base::File result_;
  base::File output_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  pid_t id_ = 0;
};

inline Outcome run_program(const std::vector<std::string>& command, TimeLimit limit = {}) {
  return Child{command}.wait(limit);
}

struct Pool {
  std::size_t at_once = 1;
  TimeLimit limit = {};
  /// Called before each wait, with the oldest task that is still running.
  std::function<void(std::size_t task)> before_waiting = {};

  /// Runs tasks 0 to `count` - 1, each in a child, and hands each one's outcome on as it ends.
  void run(std::size_t count,
           const std::function<std::string(std::size_t task, std::ostream& log)>& work,
           const std::function<void(std::size_t task, Outcome outcome)>& ended) const;
};

}  // namespace clpc::process

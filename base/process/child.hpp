// Work that may crash or hang runs in a child process. That holds for drivers and for LLVM.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/failure.hpp"
#include "base/process/primitives.hpp"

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

/// It is killed when this object goes away, or this process.
class Child {
 public:
  explicit Child(const Job& job);
  /// A program, which is looked for on `PATH` and run with no shell.
  explicit Child(const std::vector<std::string>& command);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  ProcessId id() const { return id_; }

  /// The limit counts from the child's start.
  Outcome wait(TimeLimit limit = {});

 private:
  /// Null for a program.
  base::File result_;
  base::File output_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  ProcessId id_ = 0;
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
  void run(std::size_t count, const std::function<Job(std::size_t task)>& job_of,
           const std::function<void(std::size_t task, Outcome outcome)>& ended) const;
};

}  // namespace clpc::process

// Work that may crash or hang runs in a child process. That holds for drivers and for LLVM.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "process/failure.hpp"
#include "system/files.hpp"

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

  bool succeeded() const { return accident.empty() && exit_code == 0; }

  /// "PROGRAM failed:", or its accident, and then its output.
  std::string failure_text(const std::string& program) const;

  /// Writes the output to `log`, and gives the result or throws what the work threw. An accident is
  /// thrown as a fault of the kernels: "SUBJECT crashed (…)".
  std::string take(std::ostream& log, const std::string& subject);
};

/// A forked copy of this process. It is killed when this object or this process goes away.
class Child {
 public:
  /// What `work` writes to the stream joins the outcome's output.
  using Work = std::function<std::string(std::ostream& log)>;

  explicit Child(const Work& work);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  pid_t id() const { return id_; }

  /// The limit counts from the child's start.
  Outcome wait(TimeLimit limit = {});

  /// Blocks until some child has ended, and leaves it to be waited for.
  static pid_t await_any();

 private:
  detail::File result_;
  detail::File output_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  pid_t id_ = 0;
};

/// Runs a program, with no shell. The outcome has its exit code and output.
Outcome run_program(const std::vector<std::string>& command, TimeLimit limit = {});

/// The first executable of this name in the folders and then on `PATH`; empty if there is none.
std::string find_program(const std::string& name, const std::vector<std::string>& folders = {});

}  // namespace clpc::process

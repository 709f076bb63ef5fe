#include "tools/clpc/batch.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <iostream>

#include "base/process/child.hpp"
#include "base/this_process.hpp"

namespace clpc::tools {
namespace {

/// One line that is written over, and is gone before any message and at the end.
class Progress {
 public:
  Progress(std::size_t total, std::ostream& log)
      : total_{total},
        log_{log},
        is_on_{total > 1 && &log == &std::cerr && isatty(STDERR_FILENO) != 0 &&
               base::environment("TERM") != "dumb"} {}

  void show(const std::string& file) const {
    if (is_on_) {
      // With wrapping off, since only the last row of a wrapped line could be erased.
      log_ << fmt::format("\r\x1b[?7l[{}/{}] {}\x1b[K\x1b[?7h", done_, total_,
                          std::filesystem::path{file}.filename().string());
    }
  }

  void finish_one() {
    ++done_;
    log_ << (is_on_ ? "\r\x1b[K" : "");
  }

 private:
  std::size_t total_;
  std::size_t done_ = 0;
  std::ostream& log_;
  bool is_on_;
};

}  // namespace

base::Status run_batch(const std::vector<std::string>& files, unsigned jobs,
                       const std::function<void(std::size_t file, std::ostream& log)>& work,
                       std::ostream& log) {
  base::Status worst = base::Status::success;
  Progress progress{files.size(), log};
  process::Pool{jobs, {}, [&](std::size_t task) { progress.show(files[task]); }}.run(
      files.size(),
      [&](std::size_t task) {
        return process::forked([&, task](std::ostream& child_log) {
          work(task, child_log);
          return std::string{};
        });
      },
      [&](std::size_t task, process::Outcome outcome) {
        progress.finish_one();
        try {
          outcome.take(log, "while reading '" + files[task] + "' for any target, Clang");
        } catch (const base::Failure& failure) {
          worst = std::max(worst, base::report(failure, log));
        }
      });
  return worst;
}

}  // namespace clpc::tools

#include "command/batch.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <list>

#include "process/child.hpp"
#include "system/text.hpp"

namespace clpc::compiler {
namespace {

/// One line that is written over, and is gone before any message and at the end.
class Progress {
 public:
  Progress(std::size_t total, std::ostream& log)
      : total_{total},
        log_{log},
        is_on_{total > 1 && &log == &std::cerr && isatty(STDERR_FILENO) != 0 &&
               detail::environment("TERM") != "dumb"} {}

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

process::Status run_batch(
    const std::vector<std::string>& files, unsigned jobs,
    const std::function<void(const std::string& file, std::ostream& log)>& work,
    std::ostream& log) {
  struct Running {
    Running(const std::string& path, const process::Child::Work& task) : file{path}, child{task} {}
    const std::string& file;
    process::Child child;
  };
  std::list<Running> running;
  process::Status worst = process::Status::success;
  Progress progress{files.size(), log};
  for (auto next = files.begin(); next != files.end() || !running.empty();) {
    if (next != files.end() && running.size() < jobs) {
      const std::string& file = *next++;
      running.emplace_back(file, [&](std::ostream& child_log) {
        work(file, child_log);
        return std::string{};
      });
      continue;
    }
    progress.show(running.front().file);
    const pid_t id = process::Child::await_any();
    progress.finish_one();
    const auto ended =
        std::ranges::find(running, id, [](const Running& each) { return each.child.id(); });
    // A child that this process inherited may have ended. Then any of ours will do.
    const auto chosen = ended != running.end() ? ended : running.begin();
    try {
      chosen->child.wait().take(log, "while reading '" + chosen->file + "' for any target, Clang");
    } catch (const process::Failure& failure) {
      worst = std::max(worst, process::report(failure, log));
    }
    running.erase(chosen);
  }
  return worst;
}

}  // namespace clpc::compiler

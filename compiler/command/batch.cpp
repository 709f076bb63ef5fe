#include "command/batch.hpp"

#include <algorithm>
#include <list>

#include "process/child.hpp"

namespace clpc::compiler {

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
  for (auto next = files.begin(); next != files.end() || !running.empty();) {
    if (next != files.end() && running.size() < jobs) {
      const std::string& file = *next++;
      running.emplace_back(file, [&](std::ostream& child_log) {
        work(file, child_log);
        return std::string{};
      });
      continue;
    }
    const pid_t id = process::Child::await_any();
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

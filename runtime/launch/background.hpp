#pragma once

#include <functional>
#include <thread>

#include "base/this_process.hpp"

namespace clpc::detail {

/// Work on a thread of its own. Tasks start in order, and no more run at once than there are cores.
/// When the process exits, those under way are waited for, and the others never start.
class BackgroundTask {
 public:
  /// `work` must not throw. If no thread can be had, it runs here.
  explicit BackgroundTask(std::function<void()> work);
  BackgroundTask(const BackgroundTask&) = delete;
  BackgroundTask& operator=(const BackgroundTask&) = delete;

  /// Drops the work if it has not started, and otherwise waits for it.
  ~BackgroundTask();

 private:
  void run();

  std::function<void()> work_;
  base::Origin origin_;
  /// A child of `fork()` can neither join nor destroy it.
  std::thread* thread_ = nullptr;
};

}  // namespace clpc::detail

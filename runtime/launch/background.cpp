#include "runtime/launch/background.hpp"

#include <algorithm>
#include <condition_variable>
#include <cstdlib>
#include <list>
#include <mutex>
#include <system_error>

#include "base/this_process.hpp"
#include "runtime/opencl/process_end.hpp"

namespace clpc::detail {
namespace {

class Turns {
 public:
  /// Never destroyed, since a global's task can outlive it.
  static Turns& shared() {
    static Turns* turns = [] {
      std::atexit([] { shared().stop(); });
      // A child has none of the threads, and none of the driver's locks that they held will open.
      base::after_fork([] {
        exiting = exiting || turns->running_ != 0;
        turns = new Turns;
      });
      return new Turns;
    }();
    return *turns;
  }

  void queue(const BackgroundTask* task) {
    const std::lock_guard lock{mutex_};
    if (!stopped_) {
      waiting_.push_back(task);
    }
  }

  /// Blocks until it is the task's turn. False if it was withdrawn.
  bool begin(const BackgroundTask* task) {
    std::unique_lock lock{mutex_};
    while (std::find(waiting_.begin(), waiting_.end(), task) != waiting_.end()) {
      if (waiting_.front() == task && running_ < cores_) {
        waiting_.pop_front();
        ++running_;
        changed_.notify_all();
        return true;
      }
      changed_.wait(lock);
    }
    return false;
  }

  void end() {
    const std::lock_guard lock{mutex_};
    --running_;
    changed_.notify_all();
  }

  void withdraw(const BackgroundTask* task) {
    const std::lock_guard lock{mutex_};
    waiting_.remove(task);
    changed_.notify_all();
  }

  void stop() {
    std::unique_lock lock{mutex_};
    stopped_ = true;
    waiting_.clear();
    changed_.notify_all();
    // A driver's compiler can call `exit` in the middle of a task.
    changed_.wait(lock, [&] { return running_ == (is_in_task ? 1 : 0); });
  }

  static inline thread_local bool is_in_task = false;

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<const BackgroundTask*> waiting_;
  const unsigned cores_ = std::max(1U, std::thread::hardware_concurrency());
  unsigned running_ = 0;
  bool stopped_ = false;
};

/// `atexit` alone comes too late for the statics that a driver's compiler makes while it works:
/// they are destroyed first. The main thread's own objects go before any of them.
void stop_when_main_ends() {
  struct Guard {
    ~Guard() { Turns::shared().stop(); }
  };
  if (base::is_main_thread()) {
    thread_local const Guard guard;
  }
}

}  // namespace

BackgroundTask::BackgroundTask(std::function<void()> work) : work_{std::move(work)} {
  stop_when_main_ends();
  Turns::shared().queue(this);
  try {
    thread_ = new std::thread{[this] { run(); }};
  } catch (const std::system_error&) {
    Turns::shared().withdraw(this);
    work_();
  }
}

BackgroundTask::~BackgroundTask() {
  if (thread_ != nullptr && !origin_.is_inherited()) {
    Turns::shared().withdraw(this);
    thread_->join();
    delete thread_;
  }
}

void BackgroundTask::run() {
  if (Turns::shared().begin(this)) {
    Turns::is_in_task = true;
    work_();
    Turns::shared().end();
  }
}

}  // namespace clpc::detail

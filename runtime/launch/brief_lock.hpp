#pragma once

#include <atomic>
#include <chrono>
#include <thread>

namespace clpc::detail {

/// For a launch, which is short and seldom meets another. `std::mutex` is a tenth of what clpc adds
/// to one, since its release must look for sleepers. Here a thread that has to wait polls.
class BriefLock {
 public:
  void lock() {
    if (taken_.exchange(true, std::memory_order_acquire)) {
      wait_and_take();
    }
  }

  void unlock() { taken_.store(false, std::memory_order_release); }

 private:
  /// Goes over to sleeping, since a driver can hold up a launch: to compile, or for a full queue.
  [[gnu::cold]] void wait_and_take() {
    for (int yields_left = 1000; taken_.exchange(true, std::memory_order_acquire);) {
      if (yields_left > 0) {
        --yields_left;
        std::this_thread::yield();
      } else {
        std::this_thread::sleep_for(std::chrono::microseconds{100});
      }
    }
  }

  std::atomic<bool> taken_{false};
};

}  // namespace clpc::detail

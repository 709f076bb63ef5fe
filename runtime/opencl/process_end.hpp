// A global that is filled in `main` is destroyed after the driver has cleaned up, and calling the
// driver then can crash. Such objects are left to the operating system.
#pragma once

#include <atomic>

namespace clpc::detail {

class LiveDevice;

/// Call it once the device's driver has started. Later calls do nothing.
void watch_for_exit(const LiveDevice& device);

inline std::atomic<bool> exiting{false};

/// True from just before the driver cleans up. Unloading a plug-in is no exit.
inline bool is_exiting() noexcept {
  return exiting.load(std::memory_order_relaxed);
}

}  // namespace clpc::detail

#include "runtime/opencl/process_end.hpp"

#include "base/this_process.hpp"
#include "devices/drivers.hpp"
#include "runtime/opencl/live_device.hpp"

namespace clpc::detail {

void watch_for_exit(const LiveDevice& device) {
  static std::atomic<bool> watching{false};
  if (!watching.exchange(true)) {
    base::at_exit_of_process([] { exiting = true; });
  }
  // Only for such a driver, since a `thread_local` object keeps a plug-in from being unloaded.
  if (has_quirk(device, devices::Quirk::needs_thread_locals) && base::is_main_thread()) {
    struct Guard {
      ~Guard() { exiting = true; }
    };
    thread_local const Guard guard;
  }
}

}  // namespace clpc::detail

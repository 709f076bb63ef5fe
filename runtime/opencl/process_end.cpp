#include "runtime/opencl/process_end.hpp"

#include "base/this_process.hpp"

namespace clpc::detail {

void watch_for_exit() {
  static std::atomic<bool> watching{false};
  if (!watching.exchange(true)) {
    base::at_exit_of_process([] { exiting = true; });
  }
}

}  // namespace clpc::detail

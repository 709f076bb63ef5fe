// `CLPC_TRACE`: loads and launches, for Perfetto. Without the variable, these do nothing.
#pragma once

#include <cstdint>
#include <string>

#include "runtime/opencl/live_device.hpp"

namespace clpc::detail::trace {

/// Nanoseconds on the host's steady clock.
using Moment = std::int64_t;
Moment now();

bool is_on();

// Each of these records a span that ends now.

void load(const std::string& program, const std::string& image, const LiveDevice& device,
          Moment start, bool succeeded);
void store(const std::string& program, Moment start);

struct Launch {
  std::string kernel;
  std::string global_size;
  std::string local_size;
  cl_command_queue queue;
  Handle<cl_event> event;
  Moment start;
};

/// The span on the device follows once the kernel has run, if its queue has profiling.
void launch(Launch launch, const LiveDevice& device);

}  // namespace clpc::detail::trace

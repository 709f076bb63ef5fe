#include "runtime/opencl/api.hpp"
#include "runtime/opencl/process_end.hpp"

namespace clpc::detail {

// NOLINTBEGIN(bugprone-macro-parentheses, bugprone-exception-escape): `api()` cannot fail once an
// object exists.
#define CLPC_REFERENCES(Native, Name)                        \
  template <>                                                \
  void References<Native>::retain(Native native) noexcept {  \
    api().clRetain##Name(native);                            \
  }                                                          \
  template <>                                                \
  void References<Native>::release(Native native) noexcept { \
    if (!is_exiting()) {                                     \
      api().clRelease##Name(native);                         \
    }                                                        \
  }

CLPC_REFERENCES(cl_context, Context)
CLPC_REFERENCES(cl_command_queue, CommandQueue)
CLPC_REFERENCES(cl_mem, MemObject)
CLPC_REFERENCES(cl_sampler, Sampler)
CLPC_REFERENCES(cl_program, Program)
CLPC_REFERENCES(cl_kernel, Kernel)
CLPC_REFERENCES(cl_event, Event)
// NOLINTEND(bugprone-macro-parentheses, bugprone-exception-escape)

}  // namespace clpc::detail

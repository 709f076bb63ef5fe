#include "layer/entry/table.hpp"

#include "base/library.hpp"
#include "layer/hooks/hooks.hpp"
#include "layer/hooks/objects.hpp"
#include "layer/hooks/serving.hpp"
#include "layer/posing/posing.hpp"
#include "layer/sanitizing/sanitizing.hpp"
#include "layer/verifying/verifying.hpp"

namespace clpc::layer {

const cl_icd_dispatch& start() {
  base::keep_loaded(&next);
  if (settings().pose) {
    pose(next);
    stop_serving("the device is only posed");
  }
  // The runtime's own calls must not come back through the layer.
  static detail::Api below;
#define CLPC_COPY(name) below.name = next.name;
  CLPC_OPENCL_ALL(CLPC_COPY)
#undef CLPC_COPY
  detail::given_api = &below;

  static cl_icd_dispatch table = next;
  if (!settings().record.empty() || settings().replays) {
    for (const auto hook : {hook_lifetimes, hook_creation, hook_builds, hook_links,
                            hook_program_queries, hook_kernels, hook_extensions}) {
      hook(table);
    }
  }
  if (!settings().record.empty() || (settings().replays && !settings().events.empty())) {
    hook_launches(table);
  }
  if (settings().tolerance) {
    hook_verifying(table);
  }
  if (settings().sanitizes) {
    hook_sanitizing(table);
  }
  report({EventKind::started});
  return table;
}

}  // namespace clpc::layer

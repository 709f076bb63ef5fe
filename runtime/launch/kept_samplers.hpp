// Keeps samplers alive for pending launches, where the driver does not. An event's callback could
// release them sooner, but it can come after a plug-in that holds this code has been unloaded.
#pragma once

#include "runtime/opencl/api.hpp"

namespace clpc::detail {

/// Also releases those of earlier launches that have ended.
void keep_sampler(cl_sampler sampler, const Handle<cl_event>& launch);

/// Releases the samplers of the launches that have ended.
void release_unused_samplers() noexcept;

}  // namespace clpc::detail

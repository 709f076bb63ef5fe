#pragma once

#include "layer/hooks/setup.hpp"

namespace clpc::layer {

/// The driver has taken a launch. A null queue is one that is not known.
void note_launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                 const size_t* global, const size_t* local);

}  // namespace clpc::layer

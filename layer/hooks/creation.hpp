#pragma once

#include "layer/hooks/setup.hpp"

namespace clpc::layer {

/// Notes what the driver has just made the program from, unless it is null. Gives the program.
cl_program known_as_spirv(cl_program program, const void* il, size_t size);

}  // namespace clpc::layer

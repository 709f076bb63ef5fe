// Whatever the layer cannot answer for a served program, the driver does, once it has caught up.
#pragma once

#include "layer/hooks/steps.hpp"

namespace clpc::layer {

/// Has the driver take the steps that were served, on the application's own program. Unless that
/// has kernels, the layer has no more part in it. Gives null, but for a compiled object whose files
/// have changed since: that needs another program in its place.
Handle<cl_program> hand_back(cl_program program);

/// For a step whose result on these devices would depend on the program's earlier steps, this hands
/// the program back, and gives the reason why the step cannot be recorded. Otherwise it is empty.
std::string hand_back_if_mixed(cl_program program, KnownProgram& known, const DeviceList& devices,
                               bool is_compile);

/// Before the driver builds or compiles the program for these devices: it catches up on the others.
void hand_over(cl_program program, const KnownProgram& known, const DeviceList& devices,
               const std::string& options);

}  // namespace clpc::layer

// A recorded program's machine code for a GPU that this machine need not have.
#pragma once

#include "compiler/pipeline/plan.hpp"
#include "recording/files/folder.hpp"

namespace clpc::tools {

/// Each image's `answers` have its kernels. `device` is the recorded one that the plan's one target
/// stands for, if any.
std::vector<bundle::Image> compile_recorded(const recording::Location& location,
                                            const recording::Recorded& program,
                                            const recording::RecordedDevice* device,
                                            const compiler::Plan& plan, std::ostream& log);

/// From the PTX that the device's own driver made: that, and a cubin of it if there is a `ptxas`.
std::vector<bundle::Image> assemble_recorded(const recording::Recipe& recipe,
                                             const recording::RecordedDevice& device,
                                             const compiler::ToolSettings& settings);

/// Takes such images for the target out of the bundle, since they would be loaded before any
/// compiled ones. False if there were none.
bool drop_assembled(const recording::Location& location, const std::string& target);

}  // namespace clpc::tools

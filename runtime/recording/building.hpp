// Having a driver build a unit, and asking it about the result.
#pragma once

#include "recording/answers.hpp"
#include "recording/recipe.hpp"
#include "runtime/loading/build.hpp"

namespace clpc::detail {

Handle<cl_program> create_unit(const recording::Unit& unit, cl_context context,
                               cl_device_id device);

/// Gives the driver the unit's headers, and returns its status. The program has the unit's text.
cl_int compile_unit(cl_program program, const recording::Unit& unit, const std::string& options,
                    const DeviceList& devices);

/// Throws, with the driver's log, unless the status is a success. `step` is a verb.
void check_step(cl_int status, const char* step, cl_program program, cl_device_id device);

/// Creates and builds it. Throws with the driver's log.
Handle<cl_program> build_unit(const recording::Unit& unit, const std::string& options,
                              cl_context context, cl_device_id device);

std::vector<std::string> kernel_names(cl_program program);

/// `options` are those that the driver was given.
recording::StepAnswers ask_about_step(cl_program program, cl_device_id device,
                                      const std::string& options);

/// Creates each kernel for a moment.
std::vector<recording::KernelAnswers> ask_about_kernels(cl_program program);

}  // namespace clpc::detail

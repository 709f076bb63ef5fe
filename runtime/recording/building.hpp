// Having a driver build a recipe, and asking it about the result.
#pragma once

#include "recording/answers.hpp"
#include "recording/recipe.hpp"
#include "runtime/opencl/live_device.hpp"

namespace clpc::detail {

using DeviceList = std::vector<cl_device_id>;

/// These two throw with the driver's log.
Handle<cl_program> compile_unit(const bundle::Unit& unit, cl_context context,
                                const DeviceList& devices);
/// Adds the log of compiling each unit to `unit_logs`.
Handle<cl_program> build_recipe(const bundle::Recipe& recipe, cl_context context,
                                cl_device_id device, std::vector<std::string>& unit_logs);

/// As the driver gives it, with nothing trimmed.
std::string exact_log(cl_program program, cl_device_id device);

std::vector<std::string> kernel_names(cl_program program);

/// Creates each kernel for a moment.
bundle::Answers ask_about(cl_program program, cl_device_id device);

}  // namespace clpc::detail

// PoCL compiles a kernel again for each *form* of launch: its local size, whether the offset is
// zero, and whether the range is small. This has it do so ahead of time for the recorded launches.
#pragma once

#include "recording/ranges.hpp"
#include "runtime/opencl/live_device.hpp"

namespace clpc::device_tool {

/// If this gives false, the program's binary will have them. Otherwise they are in PoCL's cache, of
/// which the binary is a copy, and another process must take it: this one would add further forms.
/// It does nothing on other drivers.
bool compile_launches_on_pocl(cl_program program, const recording::Ranges& ranges,
                              const detail::LiveDevice& device, const std::string& cache_folder);

}  // namespace clpc::device_tool

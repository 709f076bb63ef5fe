// Having a driver build a recorded program from the application's own files.
#pragma once

#include "runtime/recording/building.hpp"

namespace clpc::device_tool {

struct BuiltRecipe {
  detail::Handle<cl_program> program;
  /// What the driver said of each step, with no path and no line of the source.
  recording::Answers answers;
};

/// Lays the files out in `scratch`, and changes this process's working folder meanwhile. Throws
/// with the driver's log.
BuiltRecipe build_recipe(const recording::Recipe& recipe, const detail::LiveDevice& device,
                         const std::string& scratch);

}  // namespace clpc::device_tool

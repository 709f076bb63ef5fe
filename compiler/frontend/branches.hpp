// The ways through a program's conditions on the device. Compiling ahead of time takes one of them,
// and a driver that compiles the source may take another.
#pragma once

#include "compiler/frontend/frontend.hpp"

namespace clpc::compiler {

struct Branch {
  /// What a device must predefine to come this way.
  std::vector<MacroUse> path;
  Environment environment;
  Parse parse;
};

/// Parses the declarations with each other answer to the macros that `first` tested, nearest first,
/// up to a limit. Includes the branches that do not compile.
std::vector<Branch> explore_branches(const Input& input, const Environment& environment,
                                     const Parse& first);

/// A preprocessor expression that is true where the macro is as the use assumed.
std::string condition_text(const MacroUse& use);

/// What an image that was compiled in this environment asks of a device's macros. Leaves out those
/// that do not change the program, such as an `#ifdef` around a `#pragma OPENCL EXTENSION`.
std::vector<bundle::Setting> macro_conditions(const Input& input, const Environment& environment,
                                              const std::vector<MacroUse>& uses);

}  // namespace clpc::compiler

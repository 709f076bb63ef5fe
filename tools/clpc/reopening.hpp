// A bundle as the input of a compile.
#pragma once

#include "compiler/options/built_program.hpp"
#include "tools/command_line/arguments.hpp"

namespace clpc::tools {

/// `-t` picks among its images, by name or prefix, and `-D` among its variants.
BuiltProgram reopen_bundle(const std::string& path, const Arguments& arguments);

}  // namespace clpc::tools

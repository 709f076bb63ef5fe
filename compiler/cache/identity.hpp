// Which compiler this is.
#pragma once

#include <string>

namespace clpc::compiler {

/// The file that this code is in: a program, or the library that `clpc` loads.
std::string own_file();

/// Of this program and that library, by their content, since a project that builds clpc for itself
/// links it anew in each clean build. Empty if they do not tell.
std::string compiler_identity(const std::string& library);

/// Of the other libraries in this process, such as LLVM, and of all that decides which are loaded.
std::string libraries_identity();

}  // namespace clpc::compiler

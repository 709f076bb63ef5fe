// Texts that change whenever an installed program does.
#pragma once

#include <string>

namespace clpc::compiler {

/// From the file's path, size and times, without reading it. Installing a file always changes it.
std::string file_identity(const std::string& path);

/// Covers this program, and the libraries and headers that it compiles with. Empty if the
/// program cannot be read.
std::string own_identity();

}  // namespace clpc::compiler

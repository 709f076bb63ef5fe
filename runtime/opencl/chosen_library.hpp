#pragma once

#include <string>

namespace clpc::detail {

/// Set before the first call of `api`, this is opened in the place of the system's OpenCL library.
inline std::string chosen_library;

}  // namespace clpc::detail

// clpc-offline: Khronos' interface for offline compilers.
#pragma once

#include <string>
#include <vector>

namespace clpc::tools {

/// The whole program, on the standard streams. Gives its exit status.
int run_offline(const std::vector<std::string>& words);

}  // namespace clpc::tools

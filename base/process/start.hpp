// What a program inherits from its caller, and must put right before it starts children.
#pragma once

#include <string>
#include <vector>

namespace clpc::process {

/// Call it first in `main`. Gives the command line in UTF-8. In a process that was started for a
/// job, it does that job and never returns.
std::vector<std::string> prepare(int argc, char** argv);

/// The permissions that this process withholds from new files.
unsigned file_mode_mask();

}  // namespace clpc::process

// The commands that both clpc and clpc-device run an application with.
#pragma once

#include <ostream>

#include "tools/application/run_options.hpp"

namespace clpc::tools {

/// They give the application's exit status, unless they have a failure of their own.
int record(const RunOptions& options, std::ostream& log);
int replay(const RunOptions& options, std::ostream& log);

}  // namespace clpc::tools

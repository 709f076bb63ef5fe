#pragma once

#include <functional>
#include <ostream>
#include <string>
#include <vector>

#include "base/failure.hpp"

namespace clpc::tools {

/// Runs `work` for each file in a process of its own, `jobs` at a time, and writes each one's
/// messages in one piece. A failure or a crash does not stop the others. Gives the worst status.
/// If `log` is a terminal, a line on it shows how far a batch of several files is.
base::Status run_batch(const std::vector<std::string>& files, unsigned jobs,
                       const std::function<void(std::size_t file, std::ostream& log)>& work,
                       std::ostream& log);

}  // namespace clpc::tools

#pragma once

#include <string>
#include <vector>

namespace clpc::process {

/// Runs a program on this process's streams, and passes on the signals that would end this one.
/// Gives its exit status as a shell would: for a signal, 128 and its number.
int run_in_foreground(const std::vector<std::string>& command);

}  // namespace clpc::process

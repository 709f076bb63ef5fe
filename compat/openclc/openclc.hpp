// clpc in the place of Apple's openclc.
#pragma once

#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "base/failure.hpp"

namespace clpc::openclc {

/// `command` starts with the program's name. Does nothing, and gives nothing, unless that name is
/// `openclc` or the command asks for one of its outputs.
std::optional<base::Status> run_if_asked(const std::vector<std::string>& command, std::ostream& out,
                                         std::ostream& log);

}  // namespace clpc::openclc

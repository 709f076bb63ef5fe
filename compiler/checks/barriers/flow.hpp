#pragma once

#include "compiler/checks/syntax/program.hpp"

namespace clpc::compiler::checks {

/// Barriers that only some of a group's work-items may reach.
void check_barriers(const Program& program, const Profile& profile, Findings& findings);

}  // namespace clpc::compiler::checks

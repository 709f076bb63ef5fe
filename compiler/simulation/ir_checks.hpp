// The checks that need a kernel's IR, with its functions inlined. They still need no device.
#pragma once

#include "compiler/checks/report/findings.hpp"
#include "compiler/checks/syntax/profile.hpp"
#include "compiler/options/input.hpp"

namespace clpc::compiler::simulation {

/// Leaves out a unit that needs another's functions, and a kernel that is too large to inline.
std::vector<checks::Finding> check_kernels(const std::vector<Input>& units,
                                           const checks::Profile& profile);

}  // namespace clpc::compiler::simulation

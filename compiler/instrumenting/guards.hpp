// Checks that stand before an instruction, and leave it out if they fail.
#pragma once

#include "compiler/instrumenting/accesses.hpp"
#include "compiler/instrumenting/origins.hpp"

namespace clpc::compiler::instrumenting {

/// An access, with the origin of its first byte.
struct LocatedAccess : Access {
  Origin origin;
  /// It is within a variable whatever the arguments are, and so needs no check of that.
  bool is_surely_inside = false;
};

/// Lets more checks be left out, since the ids in a work-group of this size are known to be small.
void assume_local_size(Kernel& kernel, const std::vector<std::uint64_t>& size);

std::vector<LocatedAccess> locate_accesses(Kernel& kernel, Origins& origins);

/// A read that is left out gives zero.
void guard_accesses(Kernel& kernel, Origins& origins, const std::vector<LocatedAccess>& accesses,
                    bool checks_alignment);

/// A division by zero divides by one.
void guard_divisions(Kernel& kernel);

}  // namespace clpc::compiler::instrumenting

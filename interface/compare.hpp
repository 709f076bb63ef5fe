#pragma once

#include <optional>
#include <string>

#include "interface/interface.hpp"

namespace clpc::compiler {

/// "SUBJECT is FIRST here, and SECOND there."
struct Difference {
  /// "parameter 'x' of kernel 'k'", or a member of one.
  std::string subject;
  std::string first;
  std::string second;
};

/// The first thing that would make one launcher wrong for the other kernel.
std::optional<Difference> compare(const Signature& first, const Signature& second);

/// Takes in what another parse of the same program found. A kernel that only one of them has
/// becomes optional, and a required size that they disagree on is dropped. The kernels' order
/// does not depend on which parse came first, so that bundles can be merged.
void absorb(Interface& interface, const Interface& other);

}  // namespace clpc::compiler

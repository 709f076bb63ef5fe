// From source files to a bundle.
#pragma once

#include <set>

#include "compiler/pipeline/sources.hpp"

namespace clpc::compiler {

struct BuiltProgram {
  bundle::Contents contents;
  /// Every file that went into it, the inputs first.
  std::vector<std::string> dependencies;
  /// Every path at which a file was looked for.
  std::set<std::string> searched = {};
  /// The same files at those paths would give the same again. That is not so if an image could not
  /// be built, which may have been for lack of memory.
  bool repeatable = true;
};

/// Diagnostics go to `log`. Throws on errors.
BuiltProgram build_program(const Sources& sources, const Plan& plan, std::ostream& log);

}  // namespace clpc::compiler

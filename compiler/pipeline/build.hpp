// From source files to a bundle.
#pragma once

#include <optional>
#include <set>

#include "compiler/pipeline/sources.hpp"

namespace clpc::compiler {

/// An entry of the compile cache, and the files that it holds for.
struct CacheReceipt {
  std::string key;
  std::vector<std::string> paths;
  /// From `source::file_states`.
  std::vector<std::string> states;
  std::string messages;
};

struct BuiltProgram {
  bundle::Contents contents;
  /// Every file that went into it, the inputs first.
  std::vector<std::string> dependencies;
  /// Every path at which a file was looked for.
  std::set<std::string> searched = {};
  /// The same files at those paths would give the same again. That is not so if an image could not
  /// be built, which may have been for lack of memory.
  bool repeatable = true;
  std::optional<CacheReceipt> receipt = {};
};

/// Diagnostics go to `log`. Throws on errors.
BuiltProgram build_program(const Sources& sources, const Plan& plan, std::ostream& log);

}  // namespace clpc::compiler

// The text that Clang reads before the user's.
#pragma once

#include <clang/Basic/SourceManager.h>

#include "compiler/frontend/frontend.hpp"

namespace clpc::compiler {

/// The name under which the environment's macros are read.
inline constexpr const char* environment_file = "/<device>";

/// Being a system header is not enough: a user's file can say that it is one.
inline bool is_built_in(const clang::SourceManager& sources, clang::SourceLocation location) {
  const clang::SourceLocation place = sources.getExpansionLoc(location);
  const llvm::StringRef file = sources.getFilename(place);
  return sources.isInSystemHeader(place) &&
         (file.empty() || file == environment_file || file == builtins_header());
}

}  // namespace clpc::compiler

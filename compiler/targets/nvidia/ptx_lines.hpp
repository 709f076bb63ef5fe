#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace clpc::compiler::nvidia {

/// Replaces a regular expression's match in each line. Matching is slow, so it is tried only on
/// the lines that contain `marker`.
std::string replace_in_lines(llvm::StringRef ptx, llvm::StringRef marker, llvm::StringRef pattern,
                             llvm::StringRef replacement);

}  // namespace clpc::compiler::nvidia

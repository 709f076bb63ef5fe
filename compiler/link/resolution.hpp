// Which names of several files are one thing, by C's rules of linkage.
#pragma once

#include <ostream>
#include <vector>

#include "compiler/frontend/symbols.hpp"

namespace clpc::compiler {

/// What must happen to one file's symbols for it to follow the earlier files in one text.
struct Resolution {
  /// The keys of those that no other file may see.
  std::set<std::string> own;
  /// The keys of the types that it shares with an earlier file, which has defined them.
  std::set<std::string> repeated;
};

/// One for each file. Reports what is defined twice, or in two ways, and throws.
std::vector<Resolution> resolve(const std::vector<Symbols>& files, std::ostream& log);

/// Writes an error at `second` with a note at `first`, and throws.
[[noreturn]] void report_clash(const std::string& message, const std::string& first,
                               const std::string& second, std::ostream& log);

}  // namespace clpc::compiler

// New names for what a linked file keeps to itself.
#pragma once

#include "compiler/link/resolution.hpp"
#include "source/directives.hpp"

namespace clpc::compiler {

using source::Directive;
using source::Directives;
using source::Word;

/// A macro renames in every branch, also in those that only a driver will take, and renames pasted
/// tokens. Where a macro would catch too much, such as `v.lo` for a constant `lo`, the uses that
/// Clang saw are edited.
struct Renaming {
  std::map<std::string, std::string> macros;
  std::map<Span, std::string> edits;
};

class Renamer {
 public:
  /// Each file's text and symbols.
  Renamer(const std::vector<std::string>& texts, const std::vector<Symbols>& symbols);

  /// Leaves alone the names that no other file has.
  Renaming rename(std::size_t file, const Directives& directives,
                  const Resolution& resolution) const;

 private:
  const std::vector<Symbols>& symbols_;
  /// In how many files each name is a symbol's or a called built-in's, and in how many it stands at
  /// all.
  std::map<std::string, unsigned> declared_;
  std::map<std::string, unsigned> written_;
};

}  // namespace clpc::compiler

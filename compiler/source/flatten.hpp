// A program as one text that needs no file and no -D option.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "compiler/frontend/frontend.hpp"

namespace clpc::compiler {

struct FlatSource {
  /// Each `#include` is replaced by its file, in every branch, and all conditions are left for the
  /// driver. `#line` directives keep the user's file names and line numbers.
  std::string text;
  /// Of the text without those directives, so the same wherever the files are.
  std::string digest;
  std::vector<std::string> files;
  /// Every path at which a file was looked for, found or not.
  std::set<std::string> searched;
  /// Every macro that the text defines, under any condition.
  std::set<std::string> macros;
};

/// `observed` is what the preprocessor did in all parses of the program.
FlatSource flatten(const Input& input, const Preprocessing& observed);

/// A string literal for a `#line` or `#error` directive.
std::string directive_string(const std::string& text);

}  // namespace clpc::compiler

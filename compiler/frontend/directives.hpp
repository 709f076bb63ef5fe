// A file's preprocessor directives, in every branch, as Clang's lexer finds them.
#pragma once

#include <string>
#include <vector>

namespace clpc::compiler {

struct Word {
  std::string text;
  std::size_t begin = 0;
  std::size_t end = 0;
};

struct Directive {
  /// "include", "ifdef" and so on.
  std::string name;
  /// What follows the name. An include's `<file>` is one word.
  std::vector<Word> words;
  /// From the `#` to just after the closing newline.
  std::size_t begin = 0;
  std::size_t end = 0;
  /// Whether code stands between the previous directive and this one.
  bool follows_code = false;
};

struct Directives {
  std::vector<Directive> list;
  bool ends_with_code = false;
};

/// `text` ends in a newline.
Directives scan_directives(const std::string& text);

}  // namespace clpc::compiler

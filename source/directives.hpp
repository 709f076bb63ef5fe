// A file's preprocessor directives, in every branch. The runtime needs them too, so this does
// without Clang's lexer.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clpc::source {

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

  bool is_include() const { return name.rfind("include", 0) == 0 && !words.empty(); }
};

struct Directives {
  std::vector<Directive> list;
  bool ends_with_code = false;
};

/// `text` ends in a newline.
Directives scan_directives(std::string_view text);

bool is_name_letter(char letter);

}  // namespace clpc::source

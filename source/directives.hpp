// A file's preprocessor directives, in every branch. The runtime needs them too, so this does
// without Clang's lexer.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace clpc::source {

/// C++ has raw strings and quotes inside numbers.
enum class Dialect : std::uint8_t { c, cpp };

struct Word {
  std::string text;
  std::size_t begin = 0;
  std::size_t end = 0;
  bool follows_space = false;
};
using Words = std::vector<Word>;

struct Directive {
  /// "include", "ifdef" and so on.
  std::string name;
  /// What follows the name. An include's `<file>` is one word, and so is an `#error`'s message.
  Words words;
  /// From the `#` to just after the closing newline.
  std::size_t begin = 0;
  std::size_t end = 0;
  std::size_t name_begin = 0;
  /// Whether code stands between the previous directive and this one.
  bool follows_code = false;

  bool is_include() const { return name == "include" || name == "include_next"; }
  bool opens_condition() const { return name == "if" || name == "ifdef" || name == "ifndef"; }
  bool opens_other_branch() const {
    return name == "else" || name == "elif" || name == "elifdef" || name == "elifndef";
  }
  /// Empty if there is none.
  std::string first_word() const { return words.empty() ? "" : words[0].text; }
};

struct Directives {
  std::vector<Directive> list;
  bool ends_with_code = false;
};

using WordSet = std::unordered_set<std::string>;

/// `text` ends in a newline. Adds the names and numbers outside directives to any `code_words`.
Directives scan_directives(std::string_view text, Dialect dialect = Dialect::c,
                           WordSet* code_words = nullptr);

/// Of a text that has no directive.
Words scan_words(std::string_view text, Dialect dialect = Dialect::c);

/// Every token stays on its line.
std::string without_comments(std::string_view text, Dialect dialect);

/// With a space wherever the words had any.
std::string spelling(const Words& words);

bool is_name_letter(char letter);
/// An identifier or a keyword.
bool is_name(const std::string& word);

/// The file name and whether it is `<angled>`, if the word is one.
std::optional<std::pair<std::string, bool>> header_name(const std::string& word);

}  // namespace clpc::source

#include "source/directives.hpp"

#include <utility>

#include "base/text.hpp"

namespace clpc::source {
namespace {

/// Reads a text as C does before it makes tokens: with trigraphs replaced and spliced lines joined.
class Letters {
 public:
  explicit Letters(std::string_view text) : text_{text} { settle(); }

  bool has_ended() const { return at_ >= text_.size(); }
  char current() const { return letter_; }
  std::size_t begin() const { return at_; }
  /// Just after the last letter that was taken.
  std::size_t end() const { return end_; }

  char take() {
    const char taken = letter_;
    end_ = at_ += size_;
    settle();
    return taken;
  }

  bool comes(std::string_view letters) const {
    if (letter_ != letters[0]) {
      return false;
    }
    Letters ahead = *this;
    for (const char letter : letters) {
      if (ahead.take() != letter) {
        return false;
      }
    }
    return true;
  }

 private:
  void settle() {
    constexpr std::string_view trigraphs = "=/'()!<>-";
    while (!has_ended()) {
      letter_ = text_[at_];
      size_ = 1;
      if (letter_ == '?' && at_ + 2 < text_.size() && text_[at_ + 1] == '?' &&
          trigraphs.find(text_[at_ + 2]) != std::string_view::npos) {
        letter_ = "#\\^[]|{}~"[trigraphs.find(text_[at_ + 2])];
        size_ = 3;
      }
      const std::size_t next = letter_ == '\\' ? text_.find_first_not_of(" \t\f\v", at_ + size_)
                                               : std::string_view::npos;
      if (next == std::string_view::npos || text_[next] != '\n') {
        return;
      }
      at_ = next + 1;
    }
    letter_ = '\n';
    size_ = 0;
  }

  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t end_ = 0;
  std::size_t size_ = 0;
  char letter_ = '\n';
};

class Scanner {
 public:
  explicit Scanner(std::string_view text) : letters_{text} {}

  Directives scan() {
    Directives directives;
    while (!letters_.has_ended()) {
      if (has_word() && (letters_.current() == '#' || letters_.comes("%:"))) {
        directives.list.push_back(read_directive());
        directives.list.back().follows_code = std::exchange(directives.ends_with_code, false);
        continue;
      }
      for (; has_word(); read_word(false)) {
        directives.ends_with_code = true;
      }
      letters_.take();
    }
    return directives;
  }

 private:
  /// Skips spaces and comments. False at the end of the line.
  bool has_word() {
    for (;;) {
      const char letter = letters_.current();
      if (letter == ' ' || letter == '\t' || letter == '\f' || letter == '\v') {
        letters_.take();
      } else if (letter == '/' && letters_.comes("//")) {
        while (letters_.current() != '\n') {
          letters_.take();
        }
      } else if (letter == '/' && letters_.comes("/*")) {
        skip_block_comment();
      } else {
        return letter != '\n';
      }
    }
  }

  void skip_block_comment() {
    letters_.take();
    letters_.take();
    while (!letters_.has_ended() && (letters_.take() != '*' || letters_.current() != '/')) {
    }
    letters_.take();
  }

  /// A quote that is not closed ends with its line.
  void read_quoted(std::string& text, char closing, bool has_escapes) {
    while (letters_.current() != '\n') {
      text += letters_.take();
      if (text.back() == closing) {
        return;
      }
      if (has_escapes && text.back() == '\\' && letters_.current() != '\n') {
        text += letters_.take();
      }
    }
  }

  /// Of the signs that have several letters, only `##` matters here.
  Word read_word(bool is_file) {
    Word word{{}, letters_.begin(), 0};
    const char first = letters_.take();
    word.text = first;
    if (first == '"' || first == '\'' || (first == '<' && is_file)) {
      read_quoted(word.text, first == '<' ? '>' : first, !is_file);
    } else if (is_name_letter(first)) {
      const bool is_number = first >= '0' && first <= '9';
      while (is_name_letter(letters_.current()) || (is_number && letters_.current() == '.')) {
        word.text += letters_.take();
      }
    } else if ((first == '#' && letters_.current() == '#') ||
               (first == '%' && letters_.current() == ':')) {
      word.text += letters_.take();
    }
    word.end = letters_.end();
    return word;
  }

  Directive read_directive() {
    Directive directive;
    directive.begin = read_word(false).begin;
    directive.name = has_word() ? read_word(false).text : "";
    std::vector<Word>& words = directive.words;
    while (has_word()) {
      words.push_back(read_word(
          words.empty() ? base::starts_with(directive.name, "include")
                        : words.size() > 1 && words.back().text == "(" &&
                              base::starts_with(words[words.size() - 2].text, "__has_include")));
    }
    letters_.take();
    directive.end = letters_.end();
    return directive;
  }

  Letters letters_;
};

}  // namespace

Directives scan_directives(std::string_view text) {
  return Scanner{text}.scan();
}

bool is_name_letter(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
         (letter >= '0' && letter <= '9') || letter == '_' || letter == '$' ||
         static_cast<unsigned char>(letter) > 127;
}

}  // namespace clpc::source

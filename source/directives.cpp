#include "source/directives.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "source/reading.hpp"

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

  /// For what is read with no regard to trigraphs and splices.
  void skip_to(std::size_t offset) {
    end_ = at_ = std::min(offset, text_.size());
    settle();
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

/// A part of a text, and what can take its place.
struct Comment {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string replacement;
  /// Its line goes on after it, and has tokens before it.
  bool is_inside_line = false;
};

class Scanner {
 public:
  Scanner(std::string_view text, Dialect dialect)
      : text_{text}, letters_{text}, dialect_{dialect} {}

  std::vector<Comment> comments;

  Directives scan(WordSet* code_words = nullptr) {
    Directives directives;
    while (!letters_.has_ended()) {
      line_has_word_ = false;
      if (has_word() && (letters_.current() == '#' || letters_.comes("%:"))) {
        directives.list.push_back(read_directive());
        directives.list.back().follows_code = std::exchange(directives.ends_with_code, false);
        continue;
      }
      while (has_word()) {
        directives.ends_with_code = true;
        if (Word word = read_word(false); code_words != nullptr && is_name_letter(word.text[0])) {
          code_words->insert(std::move(word.text));
        }
      }
      letters_.take();
    }
    return directives;
  }

  Words scan_code() {
    Words words;
    for (; !letters_.has_ended(); letters_.take()) {
      while (has_word()) {
        words.push_back(read_word(false));
      }
      has_seen_space_ = true;
    }
    return words;
  }

 private:
  /// Skips spaces and comments. False at the end of the line.
  bool has_word() {
    for (;; has_seen_space_ = true) {
      const char letter = letters_.current();
      const std::size_t begin = letters_.begin();
      if (letter == ' ' || letter == '\t' || letter == '\f' || letter == '\v') {
        letters_.take();
      } else if (letter == '/' && letters_.comes("//")) {
        rest_of_line();
        comments.push_back({begin, letters_.begin(), "", false});
      } else if (letter == '/' && letters_.comes("/*")) {
        skip_block_comment();
        comments.push_back({begin, letters_.end(), " ", line_has_word_});
      } else {
        return letter != '\n';
      }
    }
  }

  std::string rest_of_line() {
    std::string text;
    while (letters_.current() != '\n') {
      text += letters_.take();
    }
    return text;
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

  void read_raw_string(std::string& text) {
    const std::size_t begin = letters_.begin();
    const std::string_view delimiter = text_.substr(begin + 1, text_.find('(', begin) - begin - 1);
    const std::string closing = ")" + std::string{delimiter} + '"';
    letters_.skip_to(std::min(text_.find(closing, begin), text_.size()) + closing.size());
    text += text_.substr(begin, letters_.end() - begin);
  }

  void read_name_or_number(std::string& text) {
    const bool is_number = text[0] >= '0' && text[0] <= '9';
    const auto goes_on = [&](char letter) {
      return is_name_letter(letter) ||
             (is_number && (letter == '.' || (letter == '\'' && dialect_ == Dialect::cpp)));
    };
    while (goes_on(letters_.current())) {
      text += letters_.take();
    }
    if (dialect_ == Dialect::cpp && letters_.current() == '"' &&
        base::has_word("R LR uR UR u8R", text)) {
      read_raw_string(text);
    }
  }

  /// Of the signs that have several letters, only `##` matters here.
  Word read_word(bool is_file) {
    Word word{{}, letters_.begin(), 0, std::exchange(has_seen_space_, false)};
    line_has_word_ = true;
    const char first = letters_.take();
    word.text = first;
    if (first == '"' || first == '\'' || (first == '<' && is_file)) {
      read_quoted(word.text, first == '<' ? '>' : first, !is_file);
    } else if (is_name_letter(first)) {
      read_name_or_number(word.text);
    } else if ((first == '#' && letters_.current() == '#') ||
               (first == '%' && letters_.current() == ':')) {
      word.text += letters_.take();
    }
    word.end = letters_.end();
    return word;
  }

  /// A message has no comments, except in a branch that is skipped. So it gets a spelling that
  /// opens none in either case.
  Word read_message() {
    const std::size_t begin = letters_.begin();
    Word message{rest_of_line(), begin, letters_.begin(), true};
    const std::size_t opening = message.text.rfind("/*");
    if (opening != std::string::npos && message.text.find("*/", opening + 2) == std::string::npos) {
      std::string harmless;
      for (const char letter : message.text) {
        harmless += letter == '*' && base::ends_with(harmless, "/") ? " *" : std::string{letter};
      }
      comments.push_back({message.begin, message.end, harmless, false});
    }
    return message;
  }

  Directive read_directive() {
    Directive directive;
    directive.begin = read_word(false).begin;
    const bool has_name = has_word();
    directive.name_begin = letters_.begin();
    directive.name = has_name ? read_word(false).text : "";
    Words& words = directive.words;
    const auto message_comes = [&] {
      return directive.name == "error" || directive.name == "warning" ||
             (directive.name == "pragma" && words.size() == 1 && words[0].text == "mark");
    };
    const auto file_comes = [&] {
      return words.empty() ? directive.is_include()
                           : words.size() > 1 && words.back().text == "(" &&
                                 base::starts_with(words[words.size() - 2].text, "__has_include");
    };
    while (!message_comes() && has_word()) {
      words.push_back(read_word(file_comes()));
    }
    if (letters_.current() != '\n') {
      words.push_back(read_message());
    }
    letters_.take();
    directive.end = letters_.end();
    return directive;
  }

  std::string_view text_;
  Letters letters_;
  Dialect dialect_;
  bool has_seen_space_ = false;
  bool line_has_word_ = false;
};

/// Such a text would take in the next line, once nothing follows it on its own.
bool ends_in_backslash(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(" \t\f\v") + 1);
  return base::ends_with(text, "\\") || base::ends_with(text, "?\?/");
}

}  // namespace

Directives scan_directives(std::string_view text, Dialect dialect, WordSet* code_words) {
  return Scanner{text, dialect}.scan(code_words);
}

Words scan_words(std::string_view text, Dialect dialect) {
  return Scanner{text, dialect}.scan_code();
}

std::string without_comments(std::string_view text, Dialect dialect) {
  Scanner scanner{text, dialect};
  scanner.scan();
  std::string result;
  std::size_t copied = 0;
  for (const Comment& comment : scanner.comments) {
    result.append(text.substr(copied, comment.begin - copied)).append(comment.replacement);
    result += ends_in_backslash(result) ? "/**/" : "";
    for (auto lines = std::count(text.data() + comment.begin, text.data() + comment.end, '\n');
         lines > 0; --lines) {
      result += comment.is_inside_line ? "\\\n " : "\n";
    }
    copied = comment.end;
  }
  return normalised(result.append(text.substr(copied)));
}

std::string spelling(const Words& words) {
  std::string text;
  for (const Word& word : words) {
    text.append(word.follows_space && !text.empty() ? " " : "").append(word.text);
  }
  return text;
}

bool is_name_letter(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
         (letter >= '0' && letter <= '9') || letter == '_' || letter == '$' ||
         static_cast<unsigned char>(letter) > 127;
}

bool is_name(const std::string& word) {
  return !word.empty() && (word[0] < '0' || word[0] > '9') &&
         std::all_of(word.begin(), word.end(), is_name_letter);
}

std::optional<std::pair<std::string, bool>> header_name(const std::string& word) {
  const bool angled = base::starts_with(word, "<") && base::ends_with(word, ">");
  if (word.size() < 2 ||
      !(angled || (base::starts_with(word, "\"") && base::ends_with(word, "\"")))) {
    return std::nullopt;
  }
  return std::pair{word.substr(1, word.size() - 2), angled};
}

}  // namespace clpc::source

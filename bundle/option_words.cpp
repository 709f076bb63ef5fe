#include "bundle/option_words.hpp"

#include "base/text.hpp"
#include "clpc/error.hpp"

namespace clpc::bundle {
namespace {

constexpr const char* white_space = " \t\r\n";

BuildOption word_at(const std::string& text, std::size_t begin) {
  std::string value;
  bool is_quoted = false;
  std::size_t end = begin;
  for (; end < text.size() && (is_quoted || !base::contains(white_space, {&text[end], 1})); ++end) {
    if (text.compare(end, 2, "\\\"") == 0) {
      value += text[++end];
    } else if (text[end] == '"') {
      is_quoted = !is_quoted;
    } else {
      value += text[end];
    }
  }
  if (is_quoted) {
    throw Error{"a quote is not closed in the options '" + text + "'"};
  }
  return {"", value, text.substr(begin, end - begin), begin, end};
}

}  // namespace

std::vector<BuildOption> parse_options(const std::string& text) {
  std::vector<BuildOption> options;
  bool awaits_value = false;
  for (std::size_t at = 0; (at = text.find_first_not_of(white_space, at)) != std::string::npos;) {
    BuildOption word = word_at(text, at);
    at = word.end;
    if (awaits_value) {
      word.kind = options.back().kind;
      word.written = options.back().written + " " + word.written;
      options.pop_back();
    } else if (word.value.size() >= 2 && base::has_word("-D -I -U", word.value.substr(0, 2))) {
      word.kind = word.value.substr(0, 2);
      word.value.erase(0, 2);
    }
    awaits_value = !awaits_value && !word.kind.empty() && word.value.empty();
    if (!word.word().empty()) {
      options.push_back(std::move(word));
    }
  }
  return options;
}

}  // namespace clpc::bundle

#include "bundle/option_words.hpp"

#include "base/text.hpp"
#include "clpc/error.hpp"

namespace clpc::bundle {

std::vector<OptionWord> split_options(const std::string& text) {
  std::vector<OptionWord> words(1);
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (!quoted && base::contains(" \t\r\n", {&text[i], 1})) {
      words.resize(words.size() + (words.back().value.empty() ? 0 : 1));
      continue;
    }
    words.back().written += text[i];
    if (text.compare(i, 2, "\\\"") == 0) {
      words.back().written += text[++i];
      words.back().value += text[i];
    } else if (text[i] == '"') {
      quoted = !quoted;
    } else {
      words.back().value += text[i];
    }
  }
  if (quoted) {
    throw Error{"a quote is not closed in the options '" + text + "'"};
  }
  if (words.back().value.empty()) {
    words.pop_back();
  }
  return words;
}

}  // namespace clpc::bundle

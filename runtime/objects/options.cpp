#include "clpc/options.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "bundle/definitions.hpp"
#include "clpc/error.hpp"

namespace clpc {
namespace {

/// Splits at white space outside double quotes, and drops the quotes. `\"` stands for a quote.
std::vector<std::string> split_options(const std::string& text) {
  std::vector<std::string> words(1);
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text.compare(i, 2, "\\\"") == 0) {
      words.back() += text[++i];
    } else if (text[i] == '"') {
      quoted = !quoted;
    } else if (quoted || !base::contains(" \t\r\n", {&text[i], 1})) {
      words.back() += text[i];
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  if (quoted) {
    throw Error{"a quote is not closed in the options '" + text + "'"};
  }
  if (words.back().empty()) {
    words.pop_back();
  }
  return words;
}

}  // namespace

Options& Options::define(const std::string& name, const std::string& value) {
  bundle::checked_definition(name, value);
  const auto earlier = std::find_if(definitions_.begin(), definitions_.end(),
                                    [&](const Definition& other) { return other.name == name; });
  if (earlier != definitions_.end()) {
    earlier->value = value;
  } else {
    definitions_.push_back({name, value});
  }
  return *this;
}

Options& Options::build_options(const std::string& options) {
  const std::vector<std::string> words = split_options(options);
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (!base::starts_with(*word, "-D")) {
      driver_options_.push_back(*word);
      continue;
    }
    const auto [name, value] = bundle::parse_definition(
        *word == "-D" && word + 1 != words.end() ? *++word : word->substr(2));
    define(name, value);
  }
  return *this;
}

}  // namespace clpc

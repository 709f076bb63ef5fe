#include "clpc/options.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "bundle/definitions.hpp"
#include "bundle/option_words.hpp"

namespace clpc {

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
  const std::vector<bundle::OptionWord> words = bundle::split_options(options);
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (!base::starts_with(word->value, "-D")) {
      driver_options_.push_back(word->value);
      continue;
    }
    const auto [name, value] = bundle::parse_definition(
        word->value == "-D" && word + 1 != words.end() ? (++word)->value : word->value.substr(2));
    define(name, value);
  }
  return *this;
}

}  // namespace clpc

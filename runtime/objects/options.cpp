#include "clpc/options.hpp"

#include <algorithm>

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
  for (const bundle::BuildOption& option : bundle::parse_options(options)) {
    if (option.kind == "-D") {
      const auto [name, value] = bundle::parse_definition(option.value);
      define(name, value);
    } else if (option.kind.empty() || option.written == option.word()) {
      driver_options_.push_back(option.word());
    } else {
      // A folder's name may have spaces, and so must stay a word of its own.
      driver_options_.insert(driver_options_.end(), {option.kind, option.value});
    }
  }
  return *this;
}

}  // namespace clpc

// Options that are spelled as in Clang, which CLI11 cannot express.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "base/failure.hpp"

namespace clpc::tools {

/// Where an option's value is.
enum class Form : std::uint8_t { flag, joined, separate, joined_or_separate };

template <class Settings>
struct Option {
  std::string_view spelling;
  Form form;
  void (*apply)(Settings&, const std::string& value);

  bool matches(const std::string& word) const {
    return form == Form::flag || form == Form::separate ? word == spelling
                                                        : word.starts_with(spelling);
  }
};

/// Applies to each word before `--` the first option that matches it. Gives the other words.
template <class Settings>
std::vector<std::string> take_options(std::span<const Option<Settings>> options,
                                      const std::vector<std::string>& words, Settings& settings) {
  std::vector<std::string> rest;
  auto word = words.begin();
  for (; word != words.end() && *word != "--"; ++word) {
    const auto option =
        std::ranges::find_if(options, [&](const auto& each) { return each.matches(*word); });
    if (option == options.end()) {
      rest.push_back(*word);
    } else if (option->form == Form::flag || option->form == Form::joined ||
               *word != option->spelling) {
      option->apply(settings, word->substr(option->spelling.size()));
    } else if (++word != words.end()) {
      option->apply(settings, *word);
    } else {
      throw base::setup_failure("the option '" + words.back() + "' needs a value");
    }
  }
  rest.insert(rest.end(), word, words.end());
  return rest;
}

}  // namespace clpc::tools

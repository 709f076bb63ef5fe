#include "source/expansion.hpp"

#include <algorithm>
#include <deque>

#include "base/failure.hpp"
#include "base/text.hpp"
#include "source/image_text.hpp"

namespace clpc::source {
namespace {

constexpr std::size_t max_steps = 1'000'000;
constexpr std::size_t max_macro_depth = 64;

struct Token : Word {
  /// The macros that it came out of, which cannot expand it again.
  std::set<std::string> hidden = {};
};
using Tokens = std::deque<Token>;

Words words_of(const Tokens& tokens) {
  return {tokens.begin(), tokens.end()};
}

Token plain_token(std::string text) {
  return {{std::move(text)}};
}

bool is_call_of(const std::string& function, const std::string& word) {
  return !function.empty() && (word == function || word == function + "_next");
}

/// Takes "(a, b)" off the front, and gives at most `limit` items. The last has any further commas.
std::vector<Tokens> take_list(Tokens& tokens, std::size_t limit) {
  std::vector<Tokens> items(1);
  int depth = 0;
  for (tokens.pop_front(); !tokens.empty(); tokens.pop_front()) {
    const std::string& text = tokens.front().text;
    depth += text == "(" ? 1 : text == ")" ? -1 : 0;
    if (depth < 0) {
      tokens.pop_front();
      break;
    }
    if (depth == 0 && text == "," && items.size() < limit) {
      items.emplace_back();
    } else {
      items.back().push_back(tokens.front());
    }
  }
  return items;
}

Token stringified(const Tokens& tokens) {
  Words words = words_of(tokens);
  for (Word& word : words) {
    if (word.text.back() == '"' || word.text.back() == '\'') {
      std::string escaped;
      for (const char letter : word.text) {
        escaped.append(letter == '"' || letter == '\\' ? 1 : 0, '\\') += letter;
      }
      word.text = escaped;
    }
  }
  return plain_token('"' + spelling(words) + '"');
}

}  // namespace

/// Expands under one choice of definitions, and stops at the first name that has none chosen yet.
class Expander::Attempt {
 public:
  Attempt(Expander& owner, const Choices& choices) : owner_{owner}, choices_{choices} {}

  std::string undecided;

  /// With no `function`, it expands every macro.
  Tokens expand(Tokens input, const std::string& function, std::size_t depth) {
    Tokens result;
    while (!input.empty() && undecided.empty()) {
      const Token token = std::move(input.front());
      input.pop_front();
      count_step(token, depth);
      const bool is_called = !input.empty() && input.front().text == "(";
      if (is_call_of(function, token.text) && is_called) {
        const Tokens operand = expand(take_list(input, 1)[0], "", depth + 1);
        result.insert(result.end(), {token, plain_token("(")});
        result.insert(result.end(), operand.begin(), operand.end());
        result.push_back(plain_token(")"));
      } else if (!is_expanded(token, result, function) || !replace(token, input, depth)) {
        result.push_back(token);
      }
    }
    return result;
  }

 private:
  void count_step(const Token& token, std::size_t depth) {
    owner_.steps_ += 1 + token.text.size() / 16;
    if (owner_.steps_ > max_steps || depth + token.hidden.size() > max_macro_depth) {
      throw base::kernel_failure(
          "the macros in an #include are past the limit of what is followed");
    }
  }

  bool is_expanded(const Token& token, const Tokens& before, const std::string& function) const {
    const auto was = [&](std::size_t back, const char* text) {
      return before.size() >= back && before[before.size() - back].text == text;
    };
    return is_name(token.text) && token.hidden.count(token.text) == 0 && !was(1, "defined") &&
           !(was(1, "(") && was(2, "defined")) && !is_call_of(function, token.text) &&
           (function.empty() || owner_.can_lead_to(function, token.text));
  }

  /// Puts what the name stands for in front of `rest`. False if it stands for itself.
  bool replace(const Token& name, Tokens& rest, std::size_t depth) {
    const auto known = owner_.known_values.find(name.text);
    const auto choice = choices_.find(name.text);
    Tokens body;
    if (known != owner_.known_values.end()) {
      body = {plain_token(known->second)};
    } else if (choice == choices_.end()) {
      undecided = name.text;
      return false;
    } else if (const auto& [number, value] = choice->second; !value.empty()) {
      body = {plain_token(value)};
    } else if (number == MacroTable::undefined ||
               !apply(owner_.macros_.definition(name.text, number), rest, depth, body)) {
      return false;
    }
    for (Token& token : body) {
      token.hidden.insert(name.hidden.begin(), name.hidden.end());
      token.hidden.insert(name.text);
      if (&token == &body.front()) {
        token.follows_space = name.follows_space;
      }
    }
    rest.insert(rest.begin(), body.begin(), body.end());
    return true;
  }

  /// Takes any arguments off `rest`. False if the macro needs some, and has none.
  bool apply(const Words& definition, Tokens& rest, std::size_t depth, Tokens& result) {
    Tokens body;
    for (auto word = definition.begin() + 1; word != definition.end(); ++word) {
      body.push_back({*word});
    }
    std::map<std::string, Tokens> arguments;
    if (!body.empty() && body[0].text == "(" && !body[0].follows_space) {
      if (rest.empty() || rest.front().text != "(") {
        return false;
      }
      const std::vector<Tokens> names = take_list(body, body.size());
      std::vector<Tokens> values = take_list(rest, names.size());
      values.resize(names.size());
      for (std::size_t i = 0; i < names.size() && !names[i].empty(); ++i) {
        arguments[names[i][0].text == "." ? "__VA_ARGS__" : names[i][0].text] = values[i];
      }
    }
    result = substitute(body, arguments, depth);
    return true;
  }

  Tokens substitute(const Tokens& body, const std::map<std::string, Tokens>& arguments,
                    std::size_t depth) {
    const auto is = [&](std::size_t at, const char* text) {
      return at < body.size() && body[at].text == text;
    };
    Tokens result;
    bool had_part = false;
    for (std::size_t i = 0; i < body.size(); ++i) {
      const bool is_quoted = (is(i, "#") || is(i, "%:")) && i + 1 < body.size();
      const bool pastes = had_part && is(i - 1, "##");
      const bool follows_space = body[i].follows_space;
      if (is(i, "##")) {
        continue;
      }
      Tokens part{body[i]};
      if (const auto argument = arguments.find(body[is_quoted ? i + 1 : i].text);
          argument != arguments.end()) {
        part = is_quoted                            ? Tokens{stringified(argument->second)}
               : is(i - 1, "##") || is(i + 1, "##") ? argument->second
                                                    : expand(argument->second, "", depth + 1);
        i += is_quoted ? 1 : 0;
      }
      had_part = pastes || !part.empty();
      if (pastes && !part.empty()) {
        result.back().text += part[0].text;
        result.back().hidden.clear();
        count_step(result.back(), depth);
        part.pop_front();
      } else if (!part.empty()) {
        part[0].follows_space = follows_space;
      }
      owner_.steps_ += part.size();
      result.insert(result.end(), part.begin(), part.end());
    }
    return result;
  }

  Expander& owner_;
  const Choices& choices_;
};

std::vector<Expansion> Expander::expand(const Words& words) {
  return expand_around("", words);
}

std::vector<Expansion> Expander::expand_around(const std::string& function, const Words& words) {
  std::vector<Expansion> results;
  try_choices(function, words, {}, results);
  return results;
}

bool Expander::can_lead_to(const std::string& function, const std::string& word) const {
  std::set<std::string> seen{word};
  for (std::vector<std::string> open{word}; !open.empty();) {
    const std::string name = std::move(open.back());
    open.pop_back();
    if (is_call_of(function, name)) {
      return true;
    }
    for (const MacroTable::Number number : macros_.possible(name)) {
      if (number == MacroTable::undefined) {
        continue;
      }
      for (const Word& part : macros_.definition(name, number)) {
        if (is_name(part.text) && seen.insert(part.text).second) {
          open.push_back(part.text);
        }
      }
    }
  }
  return false;
}

void Expander::try_choices(const std::string& function, const Words& words, Choices choices,
                           std::vector<Expansion>& results) {
  for (;;) {
    Tokens tokens;
    for (const Word& word : words) {
      tokens.push_back({word});
    }
    Attempt attempt{*this, choices};
    tokens = attempt.expand(std::move(tokens), function, 0);
    const std::string name = attempt.undecided;
    if (name.empty()) {
      results.push_back({words_of(tokens), condition_for(choices)});
      return;
    }
    std::vector<Choice> options;
    for (const MacroTable::Number number : macros_.possible(name)) {
      options.emplace_back(number, "");
    }
    if (predefined_.count(name) != 0 && !macros_.is_defined(name)) {
      for (const std::string& value : predefined_.at(name)) {
        options.emplace_back(MacroTable::undefined, value);
      }
    }
    if (options.empty()) {
      return;
    }
    for (std::size_t i = 0; i + 1 < options.size(); ++i) {
      choices[name] = options[i];
      try_choices(function, words, choices, results);
    }
    choices[name] = options.back();
  }
}

std::string Expander::condition_for(const Choices& choices) {
  std::vector<std::string> tests;
  for (const auto& [name, choice] : choices) {
    const auto& [number, value] = choice;
    marked.insert(name);
    tests.push_back(definition_marker(name) + " == " + std::to_string(number));
    if (!value.empty()) {
      tests.push_back("defined(" + name + ") && " + name + " == " + value);
    } else if (number == MacroTable::undefined && predefined_.count(name) != 0) {
      tests.push_back("!defined(" + name + ")");
    }
  }
  return base::join(tests, " && ");
}

std::size_t closing_parenthesis(const Words& words, std::size_t opening) {
  int depth = 0;
  for (std::size_t i = opening; i < words.size(); ++i) {
    depth += words[i].text == "(" ? 1 : words[i].text == ")" ? -1 : 0;
    if (depth <= 0) {
      return i;
    }
  }
  return words.size();
}

}  // namespace clpc::source

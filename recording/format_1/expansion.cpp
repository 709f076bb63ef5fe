#include "recording/format_1/expansion.hpp"

#include <algorithm>

#include "base/failure.hpp"

namespace clpc::format_1 {
namespace {

constexpr std::size_t max_steps = 1'000'000;
constexpr std::size_t max_macro_depth = 64;

struct Token {
  std::string text;
  bool follows_space = false;
};
using Tokens = std::vector<Token>;

Tokens tokens_of(const std::vector<Word>& words, std::size_t first) {
  Tokens tokens;
  for (std::size_t i = first; i < words.size(); ++i) {
    tokens.push_back({words[i].text, i > first && words[i].begin != words[i - 1].end});
  }
  return tokens;
}

std::string spelling(const Tokens& tokens) {
  std::string text;
  for (const Token& token : tokens) {
    text += (token.follows_space && !text.empty() ? " " : "") + token.text;
  }
  return text;
}

/// Splits the list that opens at `at`, which it moves to the closing parenthesis.
std::vector<Tokens> read_list(const Tokens& tokens, std::size_t& at) {
  std::vector<Tokens> items(1);
  int depth = 0;
  for (++at; at < tokens.size() && (depth != 0 || tokens[at].text != ")"); ++at) {
    depth += tokens[at].text == "(" ? 1 : tokens[at].text == ")" ? -1 : 0;
    if (depth == 0 && tokens[at].text == ",") {
      items.emplace_back();
    } else {
      items.back().push_back(tokens[at]);
    }
  }
  return items;
}

struct MacroDefinition {
  const Directive* directive;
  Place place;
};
using MacroTable = std::map<std::string, std::vector<MacroDefinition>>;
using Chosen = std::map<std::string, MacroDefinition>;

/// Expands under one choice of definitions, and notes the first macro that has none chosen yet.
class Expander {
 public:
  Expander(const MacroTable& macros, const Chosen& chosen, std::size_t& steps)
      : macros_{macros}, chosen_{chosen}, steps_{steps} {}

  std::string undecided;

  Tokens expand(const Tokens& tokens, const std::vector<std::string>& open) {
    Tokens result;
    for (std::size_t i = 0; i < tokens.size() && undecided.empty(); ++i) {
      const Token& token = tokens[i];
      steps_ += 1 + token.text.size() / 16;
      ++depth_;
      if (steps_ > max_steps || depth_ > max_macro_depth) {
        throw base::kernel_failure(
            "the macros in an #include are past the limit of what is followed");
      }
      const bool is_macro =
          macros_.count(token.text) != 0 && std::count(open.begin(), open.end(), token.text) == 0;
      Tokens part = is_macro ? expand_macro(tokens, i, open) : Tokens{token};
      if (!part.empty()) {
        part[0].follows_space = token.follows_space;
      }
      result.insert(result.end(), part.begin(), part.end());
      --depth_;
    }
    return result;
  }

 private:
  /// Moves `at` past the arguments.
  Tokens expand_macro(const Tokens& tokens, std::size_t& at, std::vector<std::string> open) {
    const Token& name = tokens[at];
    const auto definition = chosen_.find(name.text);
    if (definition == chosen_.end()) {
      undecided = name.text;
      return {};
    }
    Tokens body = tokens_of(definition->second.directive->words, 0);
    std::size_t start = 0;
    std::map<std::string, Tokens> arguments;
    if (body.size() > 1 && body[1].text == "(" && !body[1].follows_space) {
      if (at + 1 == tokens.size() || tokens[at + 1].text != "(") {
        return {name};
      }
      const std::vector<Tokens> names = read_list(body, ++start);
      const std::vector<Tokens> values = read_list(tokens, ++at);
      for (std::size_t i = 0; i < std::min(names.size(), values.size()); ++i) {
        arguments[spelling(names[i])] = values[i];
      }
    }
    body.erase(body.begin(),
               body.begin() + static_cast<std::ptrdiff_t>(std::min(start + 1, body.size())));
    body = substitute(body, arguments, open);
    open.push_back(name.text);
    return expand(body, open);
  }

  Tokens substitute(const Tokens& body, const std::map<std::string, Tokens>& arguments,
                    const std::vector<std::string>& open) {
    const auto is = [&](std::size_t at, const char* text) {
      return at < body.size() && body[at].text == text;
    };
    Tokens result;
    bool had_part = false;
    for (std::size_t i = 0; i < body.size(); ++i) {
      if (is(i, "#") || is(i, "##")) {
        continue;
      }
      Tokens part{body[i]};
      if (const auto argument = arguments.find(body[i].text); argument != arguments.end()) {
        part = is(i - 1, "#") ? Tokens{{'"' + spelling(argument->second) + '"'}}
               : is(i - 1, "##") || is(i + 1, "##") ? argument->second
                                                    : expand(argument->second, open);
      }
      const bool pastes = had_part && is(i - 1, "##");
      had_part = pastes || !part.empty();
      if (pastes && !part.empty()) {
        result.back().text += part[0].text;
        part.erase(part.begin());
      } else if (!part.empty()) {
        part[0].follows_space = body[i].follows_space;
      }
      steps_ += part.size();
      result.insert(result.end(), part.begin(), part.end());
    }
    return result;
  }

  const MacroTable& macros_;
  const Chosen& chosen_;
  std::size_t& steps_;
  std::size_t depth_ = 0;
};

class IncludeFinder {
 public:
  IncludeFinder(FileSet& files, const Roots& roots) : files_{files} {
    reach(roots.definitions);
    for (const Inclusion& root : roots.files) {
      reach(root);
    }
  }

  /// A file that a macro names can have further definitions, so it goes round until none is new.
  Inclusions find() {
    for (std::size_t read = 0; read < reached_.size();) {
      while (read < reached_.size()) {
        read_directives(Inclusion{reached_[read++]});
      }
      result_ = {};
      for (const Computed& computed : computed_) {
        follow(computed, {});
      }
    }
    return std::move(result_);
  }

 private:
  struct Computed {
    const Directive* directive;
    Inclusion from;
    Place place;
  };

  void reach(const std::optional<Inclusion>& inclusion) {
    if (inclusion && known_.insert(inclusion->file).second) {
      reached_.push_back(*inclusion);
    }
  }

  void read_directives(const Inclusion& from) {
    const char* text = from.file->text.data();
    Place place{from.file->identity, 1};
    std::size_t offset = 0;
    for (const Directive& directive : from.file->directives.list) {
      const bool defines = directive.name == "define" && !directive.words.empty();
      const std::size_t start = defines ? directive.words[0].begin : directive.begin;
      place.line += static_cast<unsigned>(std::count(text + offset, text + start, '\n'));
      offset = start;
      if (defines) {
        macros_[directive.words[0].text].push_back({&directive, place});
      } else if (!directive.is_include()) {
        continue;
      } else if (const auto header = header_name(directive.words[0].text)) {
        reach(files_.find(header->first, header->second, from, directive.name == "include_next"));
      } else {
        computed_.push_back({&directive, from, place});
      }
    }
  }

  void follow(const Computed& computed, Chosen chosen) {
    Expander expander{macros_, chosen, steps_};
    const Tokens tokens = expander.expand(tokens_of(computed.directive->words, 0), {});
    if (!expander.undecided.empty()) {
      for (const MacroDefinition& definition : macros_.at(expander.undecided)) {
        chosen.insert_or_assign(expander.undecided, definition);
        follow(computed, chosen);
      }
    } else if (const auto header = header_name(spelling(tokens))) {
      ComputedInclude include{computed.place, {}, header->first, header->second};
      for (const auto& [name, definition] : chosen) {
        include.macros[name] = definition.place;
      }
      result_.computed_includes.push_back(std::move(include));
      reach(files_.find(header->first, header->second, computed.from,
                        computed.directive->name == "include_next"));
    }
  }

  FileSet& files_;
  std::set<const SourceFile*> known_;
  std::vector<Inclusion> reached_;
  MacroTable macros_;
  std::vector<Computed> computed_;
  std::size_t steps_ = 0;
  Inclusions result_;
};

}  // namespace

Inclusions possible_inclusions(FileSet& files, const Roots& roots) {
  return IncludeFinder{files, roots}.find();
}

}  // namespace clpc::format_1

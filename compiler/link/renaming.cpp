#include "compiler/link/renaming.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace clpc::compiler {
namespace {

constexpr const char* attribute_words =
    "aligned always_inline device endian host noinline nosvm opencl_unroll_hint overloadable "
    "packed "
    "pure reqd_work_group_size unused used vec_type_hint work_group_size_hint";

bool is_swizzle(const std::string& name) {
  const auto is_made_of = [&](const char* letters, std::size_t from) {
    return name.size() > from && name.find_first_not_of(letters, from) == std::string::npos;
  };
  return base::has_word("lo hi even odd", name) || is_made_of("xyzw", 0) || is_made_of("rgba", 0) ||
         ((name[0] == 's' || name[0] == 'S') && is_made_of("0123456789abcdefABCDEF", 1));
}

std::set<std::string> words_of(const std::string& text) {
  std::set<std::string> words;
  std::string word;
  for (const char letter : text) {
    if (base::is_identifier(std::string{'a', letter})) {
      word += letter;
    } else if (!word.empty()) {
      words.insert(std::exchange(word, {}));
    }
  }
  return words;
}

/// The names that would change their meaning in the file if they were macros.
std::set<std::string> unfit_for_macros(const Directives& directives, const Symbols& symbols,
                                       const Resolution& resolution) {
  std::set<std::string> names = symbols.members;
  for (const Directive& directive : directives.list) {
    if (directive.name == "define" && !directive.words.empty()) {
      names.insert(directive.words[0].text);
    } else {
      for (const Word& word : directive.words) {
        names.insert(word.text);
      }
    }
  }
  for (const auto& [key, symbol] : symbols.table) {
    if (symbol.overloaded || !resolution.own.contains(key)) {
      names.insert(symbol.name);
    }
  }
  return names;
}

/// A word in a macro can mean the symbol in one expansion, and a local variable in another.
std::set<Span> places_to_edit(const Symbol& symbol, const Symbols& symbols) {
  std::set<Span> places = symbol.mentions;
  const auto locals = symbols.locals.find(symbol.name);
  if (locals != symbols.locals.end() && std::ranges::any_of(locals->second, [&](const Span& each) {
        return places.contains(each);
      })) {
    places.insert(locals->second.begin(), locals->second.end());
  }
  return places;
}

}  // namespace

Renamer::Renamer(const std::vector<std::string>& texts, const std::vector<Symbols>& symbols)
    : symbols_{symbols} {
  for (std::size_t file = 0; file < texts.size(); ++file) {
    std::set<std::string> names = symbols[file].builtins;
    for (const auto& [key, symbol] : symbols[file].table) {
      names.insert(symbol.name);
    }
    for (const std::string& name : names) {
      ++declared_[name];
    }
    names.merge(words_of(texts[file]));
    for (const std::string& name : names) {
      ++written_[name];
    }
  }
}

Renaming Renamer::rename(std::size_t file, const Directives& directives,
                         const Resolution& resolution) const {
  const std::set<std::string> unfit = unfit_for_macros(directives, symbols_[file], resolution);
  Renaming renaming;
  for (const std::string& key : resolution.own) {
    const Symbol& symbol = symbols_[file].table.at(key);
    if (symbol.name.empty() || written_.at(symbol.name) == 1) {
      continue;
    }
    // In front, so that pasting `real` and `4` still gives the new name of `real4`.
    const std::string name = fmt::format("clpc_file{}_{}", file + 1, symbol.name);
    if (!unfit.contains(symbol.name) && !is_swizzle(symbol.name) &&
        !base::has_word(attribute_words, symbol.name)) {
      renaming.macros[symbol.name] = name;
    } else if (declared_.at(symbol.name) > 1 || symbol.overloaded) {
      for (const Span& mention : places_to_edit(symbol, symbols_[file])) {
        renaming.edits[mention] = name;
      }
    }
  }
  return renaming;
}

}  // namespace clpc::compiler

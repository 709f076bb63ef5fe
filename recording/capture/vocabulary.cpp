#include "recording/capture/vocabulary.hpp"

#include "base/text.hpp"
#include "source/reading.hpp"

namespace clpc::recording {
namespace {

using source::Directive;

/// Whether the directive can expand the macro.
bool uses(const Directive& directive, const std::string& macro) {
  const source::Words& words = directive.words;
  const auto was = [&](std::size_t at, std::size_t back, const char* text) {
    return at >= back && words[at - back].text == text;
  };
  for (std::size_t i = directive.name == "define" ? 1 : 0; i < words.size(); ++i) {
    if (words[i].text == macro && !was(i, 1, "defined") &&
        !(was(i, 1, "(") && was(i, 2, "defined"))) {
      return !directive.is_include() &&
             !base::has_word("ifdef ifndef elifdef elifndef undef", directive.name);
    }
  }
  return false;
}

}  // namespace

const std::vector<Directive>& Vocabulary::add(std::string_view bytes) {
  texts_.push_back(source::scan_directives(source::normalised(bytes), dialect_, &code_words_));
  for (const Directive& directive : texts_.back().list) {
    for (const source::Word& word : directive.words) {
      directive_words_.insert(word.text);
    }
    if (directive.name == "define") {
      macros_.insert(directive.first_word());
    }
  }
  return texts_.back().list;
}

bool Vocabulary::has(const std::string& word) const {
  return code_words_.count(word) != 0 || directive_words_.count(word) != 0;
}

bool Vocabulary::could_be_pasted(const std::string& name) const {
  const bool pastes = has("##") || has("%:") || has("%:%:");
  for (std::size_t first = 1; pastes && first < name.size(); ++first) {
    for (std::size_t second = first; has(name.substr(0, first)) && second < name.size(); ++second) {
      if (has(name.substr(second)) &&
          (second == first || has(name.substr(first, second - first)))) {
        return true;
      }
    }
  }
  return false;
}

bool Vocabulary::reaches_compiler(const std::string& macro) const {
  std::set<std::string> seen;
  return reaches_compiler(macro, seen);
}

bool Vocabulary::reaches_compiler(const std::string& macro, std::set<std::string>& seen) const {
  if (code_words_.count(macro) != 0 || could_be_pasted(macro)) {
    return true;
  }
  if (!has(macro) || !seen.insert(macro).second) {
    return false;
  }
  for (const source::Directives& text : texts_) {
    for (const Directive& directive : text.list) {
      if (uses(directive, macro) &&
          (directive.name != "define" || reaches_compiler(directive.first_word(), seen))) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace clpc::recording

#include "source/pragmas.hpp"

#include "base/text.hpp"

namespace clpc::source {

bool is_system_header_pragma(const Words& words) {
  return words.size() >= 2 && base::has_word("GCC clang", words[0].text) &&
         words[1].text == "system_header";
}

Words pragma_in(const std::string& literal) {
  std::string text;
  for (std::size_t i = literal.find('"') + 1; i + 1 < literal.size(); ++i) {
    text += literal[literal[i] == '\\' ? ++i : i];
  }
  return scan_words(text);
}

Words pragmas_for_preprocessor(const Words& code) {
  Words literals;
  for (std::size_t i = 0; i + 2 < code.size(); ++i) {
    const Words words = code[i].text == "_Pragma" ? pragma_in(code[i + 2].text) : Words{};
    if (!words.empty() && (base::has_word("once push_macro pop_macro", words[0].text) ||
                           is_system_header_pragma(words))) {
      literals.push_back(code[i + 2]);
    }
  }
  return literals;
}

}  // namespace clpc::source

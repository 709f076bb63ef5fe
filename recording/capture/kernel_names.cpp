#include "recording/capture/kernel_names.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "source/expansion.hpp"
#include "source/reading.hpp"

namespace clpc::recording {
namespace {

void add_kernels(const source::Words& words, std::vector<std::string>& names) {
  bool is_kernel = false;
  for (std::size_t i = 0; i + 1 < words.size(); ++i) {
    const std::string& word = words[i].text;
    if (base::starts_with(word, "__attribute")) {
      i = source::closing_parenthesis(words, i + 1);
    } else if (is_kernel && source::is_name(word) && words[i + 1].text == "(") {
      if (std::count(names.begin(), names.end(), word) == 0) {
        names.push_back(word);
      }
      is_kernel = false;
    } else {
      // Projects that also build for CUDA hide the keyword in a macro such as KERNEL_FQ.
      is_kernel = base::has_word("kernel __kernel", word) || base::starts_with(word, "KERNEL") ||
                  (is_kernel && source::is_name(word));
    }
  }
}

}  // namespace

std::vector<std::string> guess_kernel_names(const std::vector<Unit>& units) {
  std::vector<std::string> names;
  for (const Unit& unit : units) {
    for (const std::string* text : unit.is_spirv ? decltype(unit.texts()){} : unit.texts()) {
      std::string code = source::normalised(*text);
      for (const source::Directive& directive : source::scan_directives(code).list) {
        std::fill(&code[directive.begin], &code[directive.end - 1], ' ');
      }
      add_kernels(source::scan_words(code), names);
    }
  }
  return names;
}

}  // namespace clpc::recording

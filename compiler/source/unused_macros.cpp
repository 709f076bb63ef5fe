#include "compiler/source/unused_macros.hpp"

#include <algorithm>
#include <unordered_set>

#include "base/text.hpp"

namespace clpc::compiler {
namespace {

class Vocabulary {
 public:
  void add(std::string_view text) {
    pastes_ |= base::contains(text, "##");
    for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
      for (end = begin; end < text.size() && source::is_name_letter(text[end]);) {
        ++end;
      }
      words_.insert(text.substr(begin, end - begin));
    }
  }

  /// As it stands, or pasted together, under any definitions at load time.
  bool can_spell(std::string_view name) const {
    for (std::size_t cut = 1; pastes_ && cut < name.size(); ++cut) {
      const bool has_start = words_.contains(name.substr(0, cut));
      const bool has_end = words_.contains(name.substr(cut));
      const bool is_at_joint = name[cut - 1] == '_' || name[cut] == '_';
      if (is_at_joint ? has_start || has_end : has_start && (has_end || std::isdigit(name[cut]))) {
        return true;
      }
    }
    return words_.contains(name);
  }

 private:
  std::unordered_set<std::string_view> words_;
  bool pastes_ = false;
};

}  // namespace

SourceOptions without_unused_values(SourceOptions options, const std::vector<FlatSource>& texts) {
  std::map<std::string, const Macro*> unused;
  for (const Macro& macro : options.macros) {
    unused[macro.name.substr(0, macro.name.find('('))] = &macro;
  }
  Vocabulary vocabulary;
  for (std::size_t i = 0; !unused.empty() && i < texts.size(); ++i) {
    vocabulary.add(texts[i].body);
    std::ranges::for_each(texts[i].marked, [&](const std::string& name) { vocabulary.add(name); });
  }
  std::set<const Macro*> used;
  const auto take_if_used = [&](const auto& each) {
    const auto& [name, macro] = each;
    if (vocabulary.can_spell(name) && macro->value) {
      vocabulary.add(*macro->value);
      used.insert(macro);
    }
    return used.contains(macro);
  };
  // One definition's value can use another.
  while (std::erase_if(unused, take_if_used) != 0) {
  }
  for (Macro& macro : options.macros) {
    if (macro.value && !used.contains(&macro)) {
      macro.value = source::unused_value;
    }
  }
  return options;
}

}  // namespace clpc::compiler

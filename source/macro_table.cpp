#include "source/macro_table.hpp"

#include <algorithm>
#include <utility>

namespace clpc::source {

void MacroTable::set(Macro& macro, Numbers numbers) {
  if (!conditions_.empty()) {
    conditions_.back().before.try_emplace(&macro, macro.possible);
  }
  macro.possible = std::move(numbers);
}

MacroTable::Number MacroTable::define(const Words& words) {
  Macro& macro = macros_[words[0].text];
  auto& all = macro.definitions;
  const auto place = static_cast<Number>(std::find(all.begin(), all.end(), &words) - all.begin());
  if (place == all.size()) {
    all.push_back(&words);
  }
  set(macro, {undefined + 1 + place});
  return undefined + 1 + place;
}

void MacroTable::undefine(const std::string& name) {
  macros_[name].was_undefined = true;
  set(macros_[name], {undefined});
}

void MacroTable::assume_defined(const std::string& name) {
  Numbers numbers = possible(name);
  numbers.erase(undefined);
  set(macros_[name], std::move(numbers));
}

void MacroTable::push(const std::string& name) {
  Macro& macro = macros_[name];
  macro.pushed.insert(macro.possible.begin(), macro.possible.end());
}

void MacroTable::pop(const std::string& name) {
  Macro& macro = macros_[name];
  // The push may have been in a branch that was not taken.
  Numbers either = macro.pushed;
  either.insert(macro.possible.begin(), macro.possible.end());
  macro.was_undefined = true;
  set(macro, std::move(either));
}

void MacroTable::open_condition() {
  conditions_.emplace_back();
}

void MacroTable::end_branch(bool is_reachable) {
  Changes changes = std::exchange(conditions_.back().before, {});
  for (auto& [macro, numbers] : changes) {
    std::swap(macro->possible, numbers);
  }
  if (is_reachable) {
    conditions_.back().branches.push_back(std::move(changes));
  }
}

void MacroTable::close_condition(bool is_guard) {
  const std::vector<Changes> branches = std::move(conditions_.back().branches);
  conditions_.pop_back();
  std::map<Macro*, std::pair<Numbers, std::size_t>> merged;
  for (const Changes& branch : branches) {
    for (const auto& [macro, numbers] : branch) {
      merged[macro].first.insert(numbers.begin(), numbers.end());
      ++merged[macro].second;
    }
  }
  for (auto& [macro, outcome] : merged) {
    auto& [numbers, branch_count] = outcome;
    const bool stays_defined = is_guard && numbers.count(undefined) == 0 && !macro->was_undefined;
    if (branch_count < branches.size()) {
      numbers.insert(macro->possible.begin(), macro->possible.end());
    }
    if (stays_defined) {
      numbers.erase(undefined);
    }
    set(*macro, std::move(numbers));
  }
}

const MacroTable::Numbers& MacroTable::possible(const std::string& name) const {
  static const Numbers none{undefined};
  const auto macro = macros_.find(name);
  return macro != macros_.end() ? macro->second.possible : none;
}

bool MacroTable::is_untouched(const std::string& name) const {
  const auto macro = macros_.find(name);
  return macro == macros_.end() ||
         (macro->second.definitions.empty() && !macro->second.was_undefined);
}

const Words& MacroTable::definition(const std::string& name, Number number) const {
  return *macros_.at(name).definitions.at(number - undefined - 1);
}

}  // namespace clpc::source

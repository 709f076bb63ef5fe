// What macros can make of a directive, under each combination of their definitions.
#pragma once

#include "source/hints.hpp"
#include "source/macro_table.hpp"

namespace clpc::source {

struct Expansion {
  Words words;
  /// A preprocessor expression that holds where the words come out so. Empty if they always do.
  std::string condition;
};

/// A driver cannot compare file names, so a condition compares which definitions are in force, by
/// their markers.
class Expander {
 public:
  Expander(const MacroTable& macros, const Predefined& predefined)
      : macros_{macros}, predefined_{predefined} {}

  /// Macros such as `__FILE__`, whose value is known at this point and needs no condition.
  std::map<std::string, std::string> known_values;
  /// The macros whose markers a condition has used.
  std::set<std::string> marked;

  std::vector<Expansion> expand(const Words& words);

  /// Expands only the operands of `function`, and the macros that can lead to it. `function` also
  /// stands for itself with `_next`.
  std::vector<Expansion> expand_around(const std::string& function, const Words& words);

  bool can_lead_to(const std::string& function, const std::string& word) const;

 private:
  class Attempt;
  /// A definition, or a predefined value.
  using Choice = std::pair<MacroTable::Number, std::string>;
  using Choices = std::map<std::string, Choice>;

  void try_choices(const std::string& function, const Words& words, Choices choices,
                   std::vector<Expansion>& results);
  std::string condition_for(const Choices& choices);

  const MacroTable& macros_;
  const Predefined& predefined_;
  std::size_t steps_ = 0;
};

/// The index of the parenthesis that closes the one at `opening`, or else the number of words.
std::size_t closing_parenthesis(const Words& words, std::size_t opening);

}  // namespace clpc::source

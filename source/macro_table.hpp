// Which definitions each macro can have at a point in a text whose conditions a driver will decide.
#pragma once

#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "source/directives.hpp"

namespace clpc::source {

/// Follows a text from its start, through every branch.
class MacroTable {
 public:
  /// Each macro's definitions are numbered in the order in which they are met.
  using Number = std::size_t;
  using Numbers = std::set<Number>;
  /// The text has not defined the macro. A driver, or a definition at load time, still may have.
  static constexpr Number undefined = 1;

  /// `words` follow the `#define`, and must outlive the table.
  Number define(const Words& words);
  void undefine(const std::string& name);
  /// For a branch that is taken only if the macro is defined.
  void assume_defined(const std::string& name);
  void push(const std::string& name);
  void pop(const std::string& name);

  void open_condition();
  /// Ends a branch. One that is not reachable leaves no trace.
  void end_branch(bool is_reachable);
  /// Where no branch need be taken, end an empty one first. An include guard's body is taken unless
  /// it was before, so what it defines is then defined either way.
  void close_condition(bool is_guard);

  const Numbers& possible(const std::string& name) const;
  bool is_defined(const std::string& name) const { return possible(name).count(undefined) == 0; }
  /// The text has not mentioned it in any `#define`, `#undef` or `pop_macro` so far.
  bool is_untouched(const std::string& name) const;
  /// Starting with the macro's name.
  const Words& definition(const std::string& name, Number number) const;

 private:
  struct Macro {
    Numbers possible{undefined};
    Numbers pushed;
    std::vector<const Words*> definitions;
    bool was_undefined = false;
  };
  using Changes = std::map<Macro*, Numbers>;

  struct Condition {
    /// What the current branch has overwritten.
    Changes before;
    /// What each earlier branch ended with.
    std::vector<Changes> branches;
  };

  void set(Macro& macro, Numbers numbers);

  std::unordered_map<std::string, Macro> macros_;
  std::vector<Condition> conditions_;
};

}  // namespace clpc::source

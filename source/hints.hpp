// What only a compiler can tell of a program, and what helps to join its files.
#pragma once

#include <map>
#include <set>
#include <string>

namespace clpc::source {

/// The numbers that the compiler gave its own macros.
using Predefined = std::map<std::string, std::set<std::string>>;

struct Hints {
  Predefined predefined;
  /// How many times a file was open at once.
  unsigned recursion = 0;
  /// Gives a longer text, which relies neither on include guards being the files' own nor on
  /// built-in macros being spelled out.
  bool is_cautious = false;
  /// Macros that get markers in any case. Texts that are to be linked must have the same.
  std::set<std::string> marked = {};
};

}  // namespace clpc::source

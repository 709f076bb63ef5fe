// What the parts of the generator share: a tree's headers, and ways to write its lines.
//
// Every tree ends because a file includes only headers with a higher number than its own. The
// features that recurse bring their own bound.
#pragma once

#include <random>

#include "source/generator.hpp"

namespace clpc::test::includes {

struct Header {
  /// Those that have a file of this name, in the order of the search.
  Words folders;
  /// A link to the last of those, or a copy of it. Empty if there is none.
  std::string alias;
  std::string guard;
  /// Its text is read once at most, so any file may include it.
  bool is_firm = false;
};

/// Where lines are being written.
struct Place {
  /// The program is 0.
  unsigned file = 0;
  unsigned nesting = 0;
};

class Plan {
 public:
  explicit Plan(unsigned seed) : seed_{seed}, engine_{seed} {}

  unsigned below(std::size_t count) { return static_cast<unsigned>(engine_() % count); }
  bool one_in(unsigned count) { return below(count) == 0; }
  std::string one_of(const Words& choices) { return choices[below(choices.size())]; }
  bool has(const std::string& feature) const;

  /// "h12_", which a number or a word and ".h" follow.
  std::string stem() const { return "h" + std::to_string(seed_) + "_"; }
  std::string name(unsigned header) const { return stem() + std::to_string(header) + ".h"; }
  /// Finds the header from any file, in quotes or angle brackets.
  std::string path(unsigned header) const;
  /// Any spelling of it, with its quotes or brackets.
  std::string operand(unsigned header);
  unsigned last() const { return static_cast<unsigned>(headers.size()) - 1; }
  unsigned later_than(unsigned file) { return file + 1 + below(last() - file); }
  /// Not used before in this tree.
  std::string fresh_number() { return std::to_string(next_number_++); }

  /// A line that puts the expression among the program's tokens.
  std::string probe(const std::string& expression) const;
  std::string probe() { return probe(fresh_number()); }
  /// A line with '#' and `text`, in any of the spellings that the tree's features allow.
  std::string directive(std::string text);
  /// The directive, or the operator.
  std::string pragma(const std::string& text);
  std::string redefine(const std::string& macro, const std::string& value);
  std::string include(unsigned header) { return directive("include " + operand(header)); }

  /// The first stands for the program.
  std::vector<Header> headers;
  Words features;
  /// What a probe's expression stands between.
  std::string probe_start;
  std::string probe_end;

 private:
  unsigned seed_;
  std::mt19937 engine_;
  unsigned next_number_ = 70000;
};

struct Feature {
  const char* name;
  /// Null for one that the generator asks about with `Plan::has`.
  std::string (*write)(Plan&, Place) = nullptr;
  /// Clang may warn of it.
  bool warns = false;
};

const std::vector<Feature>& all_features();

/// A few lines of the tree's features.
std::string write_lines(Plan& plan, Place place);

Words change_names();
Change choose_change(Plan& plan, const std::vector<File>& files, const Words& without);

}  // namespace clpc::test::includes

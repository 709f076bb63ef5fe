// What a program's texts can make of a name, in any branch and in any order.
#pragma once

#include <list>
#include <set>

#include "source/directives.hpp"

namespace clpc::recording {

class Vocabulary {
 public:
  explicit Vocabulary(source::Dialect dialect) : dialect_{dialect} {}

  /// The result lives as long as this does.
  const std::vector<source::Directive>& add(std::string_view bytes);

  /// Whether any text has the word, outside comments and strings.
  bool has(const std::string& word) const;
  bool is_macro(const std::string& name) const { return macros_.count(name) != 0; }
  const std::set<std::string>& macros() const { return macros_; }

  /// Whether `##` could make the name out of two or three of the texts' words.
  bool could_be_pasted(const std::string& name) const;

  /// Whether the macro's value can be used other than to name an included file.
  bool reaches_compiler(const std::string& macro) const;

 private:
  bool reaches_compiler(const std::string& macro, std::set<std::string>& seen) const;

  source::Dialect dialect_;
  std::list<source::Directives> texts_;
  source::WordSet code_words_;
  source::WordSet directive_words_;
  std::set<std::string> macros_;
};

}  // namespace clpc::recording

// What a file declares at file scope, for linking it with others.
#pragma once

#include <map>
#include <set>
#include <string>

#include "compiler/frontend/frontend.hpp"

namespace clpc::compiler {

/// Offsets in `Input::text`.
struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;
  auto operator<=>(const Span&) const = default;
};

/// A function, variable, type or enumerator.
struct Symbol {
  /// Empty for a member function, which goes by its class.
  std::string name;
  /// Of the definition if there is one: "FILE:LINE:COLUMN".
  std::string location;
  /// A function or variable that is not `static`.
  bool external = false;
  bool defined = false;
  /// Only some later environment has it, or has its definition.
  bool conditional = false;
  bool is_kernel = false;
  bool is_inline = false;
  bool is_constant = false;
  bool is_writable = false;
  bool overloaded = false;
  /// Where its name is written.
  std::set<Span> mentions;
  /// The keys of the structs, unions and enums that an external symbol's type leads to.
  std::set<std::string> types;
  /// For an enumerator, or a typedef with the name of its struct: the key of that type.
  std::string owner;

  /// For such a type: equal in two files if they mean the same type.
  std::string layout;
  /// Where it is defined; an empty span if that is inside a macro.
  std::set<Span> definitions;
  /// How to refer to it: "struct P", or a typedef's name.
  std::string reference;
};

struct Symbols {
  /// By a key that is the same in two files for what C would take to be the same thing.
  std::map<std::string, Symbol> table;
  /// The names of all structs' members.
  std::set<std::string> members;
  /// The built-in functions that it calls.
  std::set<std::string> builtins;
  /// Where the names of its functions' own variables and types are written.
  std::map<std::string, std::set<Span>> locals;
};

/// What `input.text` declares in any of the environments. Errors in it are ignored.
Symbols read_symbols(const Input& input, const std::vector<Environment>& environments);

}  // namespace clpc::compiler

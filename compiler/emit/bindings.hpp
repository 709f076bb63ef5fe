// Launchers for Python and Java. They stand on the packages in bindings/.
#pragma once

#include <map>

#include "compiler/emit/launcher_sets.hpp"

namespace clpc::compiler {

/// `comments` has each kernel's name, with its doc comment.
std::string python_module(const bundle::Contents& contents, const std::string& bundle,
                          const std::vector<bundle::Setting>& comments);

struct JavaClass {
  /// Its parts. None for the unnamed package.
  std::vector<std::string> package;
  std::string name;

  /// Throws unless Java takes these names.
  void check() const;
};

std::string java_class(const bundle::Contents& contents, const std::string& bundle,
                       const std::vector<bundle::Setting>& comments, const JavaClass& place);

/// The names that the program's types and variants have in a module or class. A type goes by its
/// first typedef, if it has one.
struct OuterNames {
  OuterNames(const std::vector<LauncherSet>& sets, const std::string& taken);

  /// The structs, unions and enums, each after its parts.
  std::vector<TypePointer> types;
  std::map<std::string, std::string> by_digest;
  /// For each set. Empty if there is only one.
  std::vector<std::string> variants;
  /// All of the above, with a space before each.
  std::string all;
};

/// With the members of anonymous structs and unions in their place.
std::vector<Field> named_fields(const Type& record);

/// What a buffer for a pointer to this type holds: the type, without any array's lengths.
TypePointer buffer_element(const TypePointer& type);

/// For `binding_names`.
template <class Named>
std::vector<std::string> names_of(const std::vector<Named>& items) {
  std::vector<std::string> names;
  std::ranges::transform(items, std::back_inserter(names), &Named::name);
  return names;
}

/// In double quotes, with one character for each byte. Python and Java read it alike.
std::string byte_literal(std::string_view bytes);
/// The same in pieces, each within the limit that Java has for a constant.
std::vector<std::string> byte_literals(std::string_view bytes);

}  // namespace clpc::compiler

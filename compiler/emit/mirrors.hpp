// The user's structs, unions and enums as host types. Each is named after its digest and has an
// include guard of its own, so a type that two programs share is one type on the host.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "interface/interface.hpp"

namespace clpc::compiler {

enum class Dialect : std::uint8_t { c, cpp };

/// The C++ type for the name of one of OpenCL's scalar or vector types. Empty for any other text.
std::string host_type_named(const std::string& spelling);

class Mirrors {
 public:
  /// `scope` goes before the names by which the program's users know the types, and `taken` lists
  /// other names in that scope.
  Mirrors(const Interface& interface, Dialect dialect, std::string scope, const std::string& taken);

  /// For file scope.
  const std::string& definitions() const { return definitions_; }
  /// The program's own names for the types.
  const std::string& aliases() const { return aliases_; }

  /// A type that is no array, by the program's name for it.
  std::string spell(const Type& type) const;

  /// The user's names in all of the above.
  const std::set<std::string>& identifiers() const { return identifiers_; }

 private:
  struct Member {
    std::string name;
    std::uint64_t offset;
  };
  struct Body;

  void name_types(const Interface& interface, const std::string& taken);
  std::string own_name(const Type& type) const;
  std::string shared_name(const Type& type) const;
  std::string declare(const Type& type, const std::string& name) const;

  void define(const Type& type);
  std::string define_enum(const Type& type);
  std::string define_record(const Type& type);
  std::uint64_t write_members(const Type& record, std::uint64_t base, const std::string& indent,
                              Body& body) const;
  std::string checks(const Type& type, const std::vector<Member>& members) const;

  Dialect dialect_;
  std::string scope_;
  std::map<std::string, std::string> program_names_;
  std::string definitions_;
  std::string aliases_;
  std::set<std::string> identifiers_;
};

}  // namespace clpc::compiler

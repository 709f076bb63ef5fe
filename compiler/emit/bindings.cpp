#include "compiler/emit/bindings.hpp"

#include "compiler/emit/names.hpp"

namespace clpc::compiler {
namespace {

/// An anonymous member has no type that the host could name.
void collect_named(const TypePointer& type, bool is_anonymous, std::vector<TypePointer>& found) {
  if (type->element) {
    collect_named(type->element, false, found);
  }
  for (const Field& field : type->fields) {
    collect_named(field.type, field.name.empty(), found);
  }
  if (!is_anonymous && (type->is_record() || type->kind == TypeKind::enumeration) &&
      std::ranges::count(found, type->digest, &Type::digest) == 0) {
    found.push_back(type);
  }
}

std::string usual_name(const Type& type, const Interface& interface) {
  for (const Alias& alias : interface.aliases) {
    if (alias.type->digest == type.digest) {
      return alias.name;
    }
  }
  return type.name.empty() ? "Unnamed" : type.name;
}

}  // namespace

OuterNames::OuterNames(const std::vector<LauncherSet>& sets, const std::string& taken) {
  std::vector<std::string> wanted;
  for (const LauncherSet& set : sets) {
    for (const Signature& kernel : set.interface.kernels) {
      for (const Parameter& parameter : kernel.parameters) {
        collect_named(parameter.type, false, types);
      }
    }
    while (wanted.size() < types.size()) {
      const std::string name = usual_name(*types[wanted.size()], set.interface);
      const bool is_other_variants = &set != &sets[0] && std::ranges::count(wanted, name) != 0;
      wanted.push_back(is_other_variants ? name + "_" + set.scope : name);
    }
  }
  for (std::size_t i = 0; sets.size() > 1 && i < sets.size(); ++i) {
    wanted.push_back(sets[i].scope);
  }
  const std::vector<std::string> names = binding_names(wanted, taken);
  for (std::size_t i = 0; i < names.size(); ++i) {
    (i < types.size() ? by_digest[types[i]->digest] : variants.emplace_back()) = names[i];
    all += " " + names[i];
  }
}

std::vector<Field> named_fields(const Type& record) {
  std::vector<Field> fields;
  for (const Field& field : record.fields) {
    if (!field.name.empty()) {
      fields.push_back(field);
      continue;
    }
    for (Field& inner : named_fields(*field.type)) {
      inner.offset += field.offset;
      fields.push_back(std::move(inner));
    }
  }
  return fields;
}

TypePointer buffer_element(const TypePointer& type) {
  return type->kind == TypeKind::array ? buffer_element(type->element) : type;
}

std::string byte_literal(std::string_view bytes) {
  std::string literal = "\"";
  for (const unsigned char byte : bytes) {
    if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\') {
      literal += static_cast<char>(byte);
      continue;
    }
    literal += '\\';
    for (const int shift : {6, 3, 0}) {
      literal += static_cast<char>('0' + (byte >> shift & 7));
    }
  }
  return literal + '"';
}

std::vector<std::string> byte_literals(std::string_view bytes) {
  constexpr std::size_t piece = 32'000;  // A byte can take two of a constant's 65,535.
  std::vector<std::string> literals;
  for (std::size_t start = 0; start < bytes.size(); start += piece) {
    literals.push_back(byte_literal(bytes.substr(start, piece)));
  }
  return literals;
}

}  // namespace clpc::compiler

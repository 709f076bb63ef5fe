#include "interface/interface.hpp"

#include <algorithm>
#include <set>

#include "base/hash.hpp"
#include "base/text.hpp"

namespace clpc::compiler {
namespace {

template <class Number>
std::string number(Number value) {
  return std::to_string(static_cast<std::uint64_t>(value));
}

void collect(const TypePointer& type, std::set<std::string>& seen,
             std::vector<TypePointer>& types) {
  if (!type || !seen.insert(type->digest).second) {
    return;
  }
  collect(type->element, seen, types);
  for (const Field& field : type->fields) {
    collect(field.type, seen, types);
  }
  types.push_back(type);
}

}  // namespace

TypePointer finish_type(Type type) {
  std::string text = number(type.kind) + " " + type.name + " " + number(type.size) + " " +
                     number(type.alignment) + " " + number(type.count) + " " +
                     (type.element ? type.element->digest : "");
  for (const Field& field : type.fields) {
    text += ";" + field.name + " " + number(field.offset) + " " + field.type->digest;
  }
  for (const Enumerator& enumerator : type.enumerators) {
    text += ";" + enumerator.name + "=" + enumerator.value;
  }
  type.digest = base::digest(text);
  return std::make_shared<const Type>(std::move(type));
}

std::string Signature::declaration() const {
  std::vector<std::string> declarations;
  for (const Parameter& parameter : parameters) {
    declarations.push_back(parameter.declaration);
  }
  return "kernel void " + name + "(" + base::join(declarations, ", ") + ")";
}

const Signature* Interface::find(const std::string& kernel) const {
  const auto found = std::find_if(kernels.begin(), kernels.end(),
                                  [&](const Signature& each) { return each.name == kernel; });
  return found != kernels.end() ? &*found : nullptr;
}

std::string Interface::digest() const {
  std::string text;
  for (const Signature& kernel : kernels) {
    text += kernel.name + "(";
    for (const Parameter& parameter : kernel.parameters) {
      text += number(parameter.kind) + " " + number(parameter.access) + " " +
              parameter.type->digest + ",";
    }
    text += ")";
  }
  return base::digest(text);
}

std::vector<TypePointer> Interface::types() const {
  std::set<std::string> seen;
  std::vector<TypePointer> types;
  for (const Signature& kernel : kernels) {
    for (const Parameter& parameter : kernel.parameters) {
      collect(parameter.type, seen, types);
    }
  }
  for (const Alias& alias : aliases) {
    collect(alias.type, seen, types);
  }
  return types;
}

std::string describe(const Type& type) {
  std::string lengths;
  const Type* inner = &type;
  for (; inner->kind == TypeKind::array; inner = inner->element.get()) {
    lengths += "[" + number(inner->count) + "]";
  }
  return (inner->name.empty() ? "(unnamed)" : inner->name) + lengths;
}

std::string describe(const Parameter& parameter) {
  constexpr const char* accesses[] = {"read_write", "read_only", "write_only"};
  const std::string access = accesses[static_cast<int>(parameter.access)];
  std::string type = describe(*parameter.type);
  switch (parameter.kind) {
    case ParameterKind::global_pointer:
      return (parameter.access == ParameterAccess::read_only ? "global const " : "global ") + type +
             "*";
    case ParameterKind::constant_pointer:
      return "constant " + type + "*";
    case ParameterKind::local_pointer:
      return "local " + type + "*";
    case ParameterKind::image:
      return access + " " + type + "_t";
    case ParameterKind::pipe:
      return access + " pipe " + type;
    default:
      return type;
  }
}

}  // namespace clpc::compiler

#include "compiler/emit/mirrors.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "compiler/emit/host_layout.hpp"
#include "compiler/emit/names.hpp"

namespace clpc::compiler {
namespace {

const std::map<std::string, std::string> cpp_scalars = {
    {"char", "std::int8_t"},     {"uchar", "std::uint8_t"},  {"short", "std::int16_t"},
    {"ushort", "std::uint16_t"}, {"int", "std::int32_t"},    {"uint", "std::uint32_t"},
    {"long", "std::int64_t"},    {"ulong", "std::uint64_t"}, {"float", "float"},
    {"double", "double"}};

bool is_users(const Type& type) {
  return type.is_record() || type.kind == TypeKind::enumeration;
}

const Type* innermost(const Type* type) {
  return type->kind == TypeKind::array ? innermost(type->element.get()) : type;
}

bool holds_half(const Type& type) {
  return (type.kind == TypeKind::scalar && type.name == "half") ||
         (type.element && holds_half(*type.element)) ||
         std::ranges::any_of(type.fields,
                             [](const Field& field) { return holds_half(*field.type); });
}

/// Empty for a member that stays anonymous. GCC allows no type with a constructor, which `half` is,
/// in an anonymous struct.
std::string member_name(const Field& field) {
  const bool needs_name =
      field.name.empty() && field.type->kind == TypeKind::structure && holds_half(*field.type);
  return needs_name ? "anonymous" : field.name;
}

/// The types that get a definition of their own: all but anonymous members.
std::vector<TypePointer> types_to_define(const Interface& interface) {
  const std::vector<TypePointer> all = interface.types();
  std::set<std::string> anonymous;
  std::set<std::string> named;
  for (const TypePointer& type : all) {
    for (const Field& field : type->fields) {
      (member_name(field).empty() ? anonymous : named).insert(innermost(field.type.get())->digest);
    }
  }
  std::vector<TypePointer> types;
  for (const TypePointer& type : all) {
    if (is_users(*type) && (!type->name.empty() || named.contains(type->digest) ||
                            !anonymous.contains(type->digest))) {
      types.push_back(type);
    }
  }
  return types;
}

void collect_member_names(const Type& record, std::vector<std::string>& names) {
  for (const Field& field : record.fields) {
    if (member_name(field).empty()) {
      collect_member_names(*field.type, names);
    } else {
      names.push_back(member_name(field));
    }
  }
}

std::vector<std::string> enumerator_names(const Type& type, const std::string& own_name) {
  std::vector<std::string> names;
  for (const Enumerator& enumerator : type.enumerators) {
    names.push_back(enumerator.name);
  }
  return host_names(names, own_name);
}

std::string literal(const Enumerator& enumerator) {
  if (enumerator.value == "-9223372036854775808") {
    return "(-9223372036854775807LL - 1)";
  }
  const bool wide = enumerator.value.size() > 18 && !enumerator.value.starts_with('-');
  return enumerator.value + (wide ? "ULL" : "");
}

std::string aligned(std::uint64_t alignment, Dialect dialect) {
  return fmt::format("{}({})", dialect == Dialect::c ? "CLPC_ALIGNED" : "alignas", alignment);
}

/// The alignment also gives a packed record its tail padding.
std::string record_head(const Type& record, Dialect dialect) {
  return (record.kind == TypeKind::union_type ? "union " : "struct ") +
         aligned(record.alignment, dialect);
}

std::string padding(std::uint64_t bytes, const std::string& indent) {
  std::string text;
  for (std::uint64_t i = 0; i < bytes; ++i) {
    text += i % 8 == 0 ? indent + "CLPC_EXTENSION unsigned char : 8" : ", : 8";
    text += i % 8 == 7 || i + 1 == bytes ? ";\n" : "";
  }
  return text;
}

}  // namespace

std::string host_type_named(const std::string& spelling) {
  const std::string name =
      spelling == "unsigned" ? "uint" : base::replaced(spelling, "unsigned ", "u");
  const std::string scalar = name.substr(0, name.find_first_of("0123456789"));
  const std::string width = name.substr(scalar.size());
  if (!(cpp_scalars.contains(scalar) || scalar == "half") ||
      !(width.empty() || base::has_word("2 3 4 8 16", width))) {
    return {};
  }
  return cpp_scalars.contains(name) ? cpp_scalars.at(name) : "clpc::" + name;
}

struct Mirrors::Body {
  bool packed;
  std::vector<std::string> names;
  std::vector<Member> members;
  std::string text;
};

Mirrors::Mirrors(const Interface& interface, Dialect dialect, std::string scope,
                 const std::string& taken)
    : dialect_{dialect}, scope_{std::move(scope)} {
  for (const TypePointer& type : types_to_define(interface)) {
    define(*type);
  }
  name_types(interface, taken);
}

void Mirrors::name_types(const Interface& interface, const std::string& taken) {
  std::vector<TypePointer> types = types_to_define(interface);
  std::erase_if(types, [](const TypePointer& type) { return type->name.empty(); });
  std::vector<std::string> wanted;
  wanted.reserve(types.size() + interface.aliases.size());
  for (const TypePointer& type : types) {
    wanted.push_back(type->name);
  }
  for (const Alias& alias : interface.aliases) {
    wanted.push_back(alias.name);
    types.push_back(alias.type);
  }
  const std::vector<std::string> names = host_names(wanted, taken);
  for (std::size_t i = 0; i < types.size(); ++i) {
    const Type& type = *types[i];
    if (dialect_ == Dialect::cpp) {
      identifiers_.insert(names[i]);
      aliases_ += fmt::format("using {} = {};\n", names[i], declare(type, ""));
    } else {
      aliases_ += fmt::format("typedef {};\n", declare(type, scope_ + names[i]));
    }
    if (is_users(type) && program_names_.emplace(type.digest, scope_ + names[i]).second &&
        dialect_ == Dialect::c) {
      for (const Enumerator& enumerator : type.enumerators) {
        aliases_ += fmt::format("#define {}{}_{} (({}){})\n", scope_, names[i], enumerator.name,
                                scope_ + names[i], literal(enumerator));
      }
    }
  }
}

std::string Mirrors::own_name(const Type& type) const {
  return type.name.empty() ? "Unnamed" : host_names({type.name})[0];
}

std::string Mirrors::shared_name(const Type& type) const {
  const std::string digest = type.digest.substr(0, 16);
  if (type.kind == TypeKind::opaque) {
    return "void";
  }
  if (dialect_ == Dialect::c) {
    return is_users(type) ? fmt::format("clpc_{}_{}", own_name(type), digest) : "cl_" + type.name;
  }
  if (is_users(type)) {
    return fmt::format("clpc::detail::type_{}::{}", digest, own_name(type));
  }
  const auto scalar = cpp_scalars.find(type.name);
  return scalar != cpp_scalars.end() ? scalar->second : "clpc::" + type.name;
}

std::string Mirrors::spell(const Type& type) const {
  const auto name = program_names_.find(type.digest);
  return name != program_names_.end() ? name->second : shared_name(type);
}

std::string Mirrors::declare(const Type& type, const std::string& name) const {
  const std::string text = describe(type);
  const std::size_t lengths = type.kind == TypeKind::array ? text.find('[') : text.size();
  return shared_name(*innermost(&type)) + (name.empty() ? "" : " ") + name + text.substr(lengths);
}

void Mirrors::define(const Type& type) {
  const std::string digest = type.digest.substr(0, 16);
  definitions_ += fmt::format("#ifndef CLPC_{0}_TYPE_{1}\n#define CLPC_{0}_TYPE_{1}\n{2}#endif\n\n",
                              dialect_ == Dialect::c ? "C" : "CPP", digest,
                              type.is_record() ? define_record(type) : define_enum(type));
  identifiers_.insert(own_name(type));
}

std::string Mirrors::define_enum(const Type& type) {
  if (dialect_ == Dialect::c) {
    return fmt::format("typedef {} {};\n", shared_name(*type.element), shared_name(type));
  }
  const std::vector<std::string> names = enumerator_names(type, own_name(type));
  std::string text =
      fmt::format("namespace clpc::detail::type_{} {{\nenum {} : {} {{\n",
                  type.digest.substr(0, 16), own_name(type), shared_name(*type.element));
  for (std::size_t i = 0; i < names.size(); ++i) {
    text += fmt::format("  {} = {},\n", names[i], literal(type.enumerators[i]));
    identifiers_.insert(names[i]);
  }
  return text + "};\n}\n" + checks(type, {});
}

std::string Mirrors::define_record(const Type& type) {
  std::vector<std::string> names;
  collect_member_names(type, names);
  Body body{needs_packing(type), host_names(names), {}, {}};
  const std::uint64_t end = write_members(type, 0, "  ", body);
  if (body.packed && type.kind == TypeKind::structure && type.size >= end + type.alignment) {
    body.text += padding(type.size - end, "  ");
  }
  identifiers_.insert(body.names.begin(), body.names.end());

  const std::string head = record_head(type, dialect_);
  std::string text = dialect_ == Dialect::c
                         ? fmt::format("CLPC_EXTENSION typedef {0} {1} {{\n{2}}} {1};\n", head,
                                       shared_name(type), body.text)
                         : fmt::format("{} {} {{\n{}}};\n", head, own_name(type), body.text);
  if (body.packed) {
    text = "CLPC_BEGIN_PACKED\n" + text + "CLPC_END_PACKED\n";
  }
  if (dialect_ == Dialect::cpp) {
    text =
        fmt::format("namespace clpc::detail::type_{} {{\n{}}}\n", type.digest.substr(0, 16), text);
  }
  return text + checks(type, body.members);
}

/// Gives the end of the last member, counted from the record's start.
std::uint64_t Mirrors::write_members(const Type& record, std::uint64_t base,
                                     const std::string& indent, Body& body) const {
  std::uint64_t end = 0;
  for (const Field& field : record.fields) {
    if (body.packed && field.offset > end) {
      body.text += padding(field.offset - end, indent);
    }
    if (member_name(field).empty()) {
      body.text += indent + "CLPC_EXTENSION " + record_head(*field.type, dialect_) + " {\n";
      write_members(*field.type, base + field.offset, indent + "  ", body);
      body.text += indent + "};\n";
    } else {
      const std::uint64_t alignment =
          body.packed ? 1 : member_alignment(field, end, record).value_or(1);
      // 32-bit hosts align 8-byte scalars to 4, and some do not align Khronos' vectors at all.
      const Type& element = *innermost(field.type.get());
      const bool unreliable =
          !element.is_record() && element.alignment >= 2 &&
          (element.kind == TypeKind::vector ? dialect_ == Dialect::c : element.alignment == 8);
      body.text += indent;
      if (!body.packed && (alignment > field.type->alignment || unreliable)) {
        body.text += aligned(alignment, dialect_) + " ";
      }
      body.members.push_back({body.names[body.members.size()], base + field.offset});
      body.text += declare(*field.type, body.members.back().name) + ";\n";
    }
    end = std::max(end, field.offset + field.type->size);
  }
  return end;
}

std::string Mirrors::checks(const Type& type, const std::vector<Member>& members) const {
  const std::string name = shared_name(type);
  if (dialect_ == Dialect::c) {
    std::string text = fmt::format(
        "CLPC_CHECK({0}_size, sizeof({0}) == {1});\n"
        "CLPC_CHECK({0}_alignment, CLPC_ALIGNMENT_OF({0}) == {2});\n",
        name, type.size, type.alignment);
    for (const Member& member : members) {
      text += fmt::format("CLPC_CHECK({0}_offset_of_{1}, offsetof({0}, {1}) == {2});\n", name,
                          member.name, member.offset);
    }
    return text;
  }
  const std::string label = own_name(type);
  std::string text =
      fmt::format("    static_assert(sizeof(ClpcHost) == {0}, \"{1} must take {0} bytes\");\n",
                  type.size, label);
  for (const Member& member : members) {
    text += fmt::format(
        "    static_assert(offsetof(ClpcHost, {0}) == {1}, \"{2}::{0} must be at offset {1}\");\n"
        "    static_assert(member_fits<decltype(ClpcHost::{0}), decltype(ClpcDevice::{0})>(),\n"
        "                  \"{2}::{0} must have the kernel's type\");\n",
        member.name, member.offset, label);
  }
  for (const std::string& enumerator : enumerator_names(type, label)) {
    text += fmt::format(
        "    static_assert(static_cast<ClpcDevice>(ClpcHost::{0}) == ClpcDevice::{0},\n"
        "                  \"{0} must have the kernel's value\");\n",
        enumerator);
  }
  text = fmt::format(
      "template <>\nstruct clpc::detail::Layout<{0}> {{\n"
      "  template <class ClpcHost, class ClpcDevice = {0}>\n  static constexpr bool matches() "
      "{{\n{1}    return true;\n  }}\n}};\n"
      "static_assert(clpc::detail::has_own_layout<{0}>);\n",
      name, text);
  return type.is_record()
             ? text + fmt::format("static_assert(alignof({}) == {});\n", name, type.alignment)
             : text;
}

}  // namespace clpc::compiler

#include "interface/encoding.hpp"

#include <algorithm>
#include <map>

#include "bundle/record.hpp"

namespace clpc::compiler {
namespace {

using bundle::Record;
using bundle::RecordWriter;

// Released values never change. A type is referred to by its place in the list, counted from 1.
namespace interface_tag {
enum : std::uint8_t { type = 1, kernel, alias };
}
namespace type_tag {
enum : std::uint8_t { kind = 1, name, size, alignment, element, count, field, enumerator };
}
/// For fields, enumerators and aliases.
namespace member_tag {
enum : std::uint8_t { name = 1, type, offset, value };
}
namespace kernel_tag {
enum : std::uint8_t { parameter = 1 };
}
namespace parameter_tag {
enum : std::uint8_t { kind = 1, access, type, declaration };
}

using Places = std::map<std::string, std::uint64_t>;

RecordWriter type_record(const Type& type, const Places& places) {
  RecordWriter record;
  record.number(type_tag::kind, static_cast<std::uint64_t>(type.kind));
  record.text(type_tag::name, type.name);
  record.number(type_tag::size, type.size);
  record.number(type_tag::alignment, type.alignment);
  if (type.element) {
    record.number(type_tag::element, places.at(type.element->digest));
    record.number(type_tag::count, type.count);
  }
  for (const Field& field : type.fields) {
    record.record(type_tag::field, RecordWriter{}
                                       .text(member_tag::name, field.name)
                                       .number(member_tag::type, places.at(field.type->digest))
                                       .number(member_tag::offset, field.offset));
  }
  for (const Enumerator& enumerator : type.enumerators) {
    record.record(type_tag::enumerator, RecordWriter{}
                                            .text(member_tag::name, enumerator.name)
                                            .text(member_tag::value, enumerator.value));
  }
  return record;
}

void require(bool condition) {
  if (!condition) {
    bundle::report_damage("its interface is not valid");
  }
}

template <class Enum>
Enum read_enum(const Record& record, std::uint32_t tag, Enum last) {
  require(record.number(tag) <= static_cast<std::uint64_t>(last));
  return static_cast<Enum>(record.number(tag));
}

TypePointer type_at(const std::vector<TypePointer>& types, std::uint64_t place) {
  require(place >= 1 && place <= types.size());
  return types[place - 1];
}

TypePointer read_type(const Record& record, const std::vector<TypePointer>& earlier) {
  Type type;
  type.kind = read_enum(record, type_tag::kind, TypeKind::union_type);
  type.name = record.text(type_tag::name);
  type.size = record.number(type_tag::size);
  type.alignment = record.number(type_tag::alignment);
  require(type.alignment != 0 && (type.alignment & (type.alignment - 1)) == 0);
  if (type.kind == TypeKind::vector || type.kind == TypeKind::array ||
      type.kind == TypeKind::enumeration) {
    type.element = type_at(earlier, record.number(type_tag::element));
    type.count = record.number(type_tag::count);
  }
  for (const Record& field : record.records(type_tag::field)) {
    type.fields.push_back({field.text(member_tag::name), field.number(member_tag::offset),
                           type_at(earlier, field.number(member_tag::type))});
    require(type.fields.back().offset <= type.size);
  }
  for (const Record& enumerator : record.records(type_tag::enumerator)) {
    type.enumerators.push_back(
        {enumerator.text(member_tag::name), enumerator.text(member_tag::value)});
    require(type.enumerators.back().value.find_first_not_of("-0123456789") == std::string::npos);
  }
  return finish_type(std::move(type));
}

Signature read_signature(const bundle::Kernel& kernel, const Record& record,
                         const std::vector<TypePointer>& types) {
  Signature signature;
  signature.name = kernel.name;
  signature.required_size = kernel.required_size;
  signature.optional = kernel.optional;
  const std::vector<Record> parameters = record.records(kernel_tag::parameter);
  require(parameters.size() == kernel.parameter_names.size());
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    Parameter& parameter = signature.parameters.emplace_back();
    parameter.name = kernel.parameter_names[i];
    parameter.kind = read_enum(parameters[i], parameter_tag::kind, ParameterKind::queue);
    parameter.access = read_enum(parameters[i], parameter_tag::access, ParameterAccess::write_only);
    parameter.type = type_at(types, parameters[i].number(parameter_tag::type));
    parameter.declaration = parameters[i].text(parameter_tag::declaration);
  }
  return signature;
}

}  // namespace

void store_interface(const Interface& interface, bundle::Variant& variant) {
  RecordWriter record;
  Places places;
  for (const TypePointer& type : interface.types()) {
    record.record(interface_tag::type, type_record(*type, places));
    places.emplace(type->digest, places.size() + 1);
  }
  variant.kernels.clear();
  for (const Signature& signature : interface.kernels) {
    bundle::Kernel& kernel = variant.kernels.emplace_back();
    kernel.name = signature.name;
    kernel.optional = signature.optional;
    kernel.required_size = signature.required_size;
    RecordWriter parameters;
    for (const Parameter& parameter : signature.parameters) {
      kernel.parameter_names.push_back(parameter.name);
      if (parameter.kind == ParameterKind::constant_pointer) {
        kernel.constant_parameters.push_back(parameter.name);
      }
      if (parameter.kind == ParameterKind::global_pointer &&
          parameter.access != ParameterAccess::read_only && !parameter.is_written) {
        kernel.unwritten_parameters.push_back(parameter.name);
      }
      parameters.record(
          kernel_tag::parameter,
          RecordWriter{}
              .number(parameter_tag::kind, static_cast<std::uint64_t>(parameter.kind))
              .number(parameter_tag::access, static_cast<std::uint64_t>(parameter.access))
              .number(parameter_tag::type, places.at(parameter.type->digest))
              .text(parameter_tag::declaration, parameter.declaration));
    }
    record.record(interface_tag::kernel, parameters);
  }
  for (const Alias& alias : interface.aliases) {
    record.record(interface_tag::alias,
                  RecordWriter{}
                      .text(member_tag::name, alias.name)
                      .number(member_tag::type, places.at(alias.type->digest)));
  }
  variant.interface_digest = interface.digest();
  variant.interface_types = bundle::Payload::of(record.bytes());
}

Interface read_interface(const bundle::Variant& variant) {
  if (variant.interface_digest.empty()) {
    return {};  // A recording's bundles are made with no compiler, and have no launchers.
  }
  const std::string bytes = variant.interface_types.copy();
  const Record record{bytes};
  std::vector<TypePointer> types;
  for (const Record& type : record.records(interface_tag::type)) {
    types.push_back(read_type(type, types));
  }
  Interface interface;
  const std::vector<Record> kernels = record.records(interface_tag::kernel);
  require(kernels.size() == variant.kernels.size());
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    interface.kernels.push_back(read_signature(variant.kernels[i], kernels[i], types));
  }
  for (const Record& alias : record.records(interface_tag::alias)) {
    interface.aliases.push_back(
        {alias.text(member_tag::name), type_at(types, alias.number(member_tag::type))});
  }
  require(interface.digest() == variant.interface_digest);
  return interface;
}

}  // namespace clpc::compiler

// A program's kernels and the layouts of their data, as plain data.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "bundle/contents.hpp"

namespace clpc::compiler {

struct Type;
using TypePointer = std::shared_ptr<const Type>;

/// The values of the three enums here are stored in bundles.
enum class TypeKind : std::uint8_t {
  /// `void`, or a struct that is only declared.
  opaque,
  scalar,
  vector,
  array,
  enumeration,
  structure,
  union_type,
};

struct Field {
  /// Empty for an anonymous struct or union.
  std::string name;
  std::uint64_t offset = 0;
  TypePointer type;
};

struct Enumerator {
  std::string name;
  /// In decimal.
  std::string value;
};

struct Type {
  TypeKind kind = TypeKind::opaque;
  /// `uint`, `float3`, or the user's name. Empty for an array and for a type that has none.
  std::string name;
  std::uint64_t size = 0;
  std::uint64_t alignment = 1;
  /// Of a vector or array. An enum has its integer type here.
  TypePointer element;
  std::uint64_t count = 0;
  std::vector<Field> fields;
  std::vector<Enumerator> enumerators;
  /// Covers all of the above, so types with equal digests are the same type, in any program.
  std::string digest;
  /// How to write it in OpenCL C; empty if there is no way. Not stored in bundles.
  std::string device_spelling;

  bool is_record() const { return kind == TypeKind::structure || kind == TypeKind::union_type; }
};

/// Fills in the digest.
TypePointer finish_type(Type type);

enum class ParameterKind : std::uint8_t {
  value,
  global_pointer,
  constant_pointer,
  local_pointer,
  image,
  sampler,
  pipe,
  queue,
};

enum class ParameterAccess : std::uint8_t { read_write, read_only, write_only };

struct Parameter {
  std::string name;
  ParameterKind kind = ParameterKind::value;
  ParameterAccess access = ParameterAccess::read_write;
  /// The value, what is pointed to, or a pipe's packet. An image's is opaque, named like `image2d`.
  TypePointer type;
  /// As the user declared it.
  std::string declaration;
  /// The whole type with typedefs resolved; empty if it cannot be written twice. Not stored.
  std::string device_spelling;
  /// False if no write through it was found, in one of the ways that its kernel was read.
  bool is_written = true;
};

struct Signature {
  std::string name;
  std::vector<Parameter> parameters;
  bundle::WorkSize required_size{};
  bool optional = false;
  /// "FILE:LINE:COLUMN". Not stored.
  std::string location;
  /// Its doc comment, without the markers. Not stored, since bundles are shipped.
  std::string comment;

  /// "kernel void saxpy(float a, global float* y)"
  std::string declaration() const;
};

/// A typedef of the user's, for a type in the interface.
struct Alias {
  std::string name;
  TypePointer type;
};

struct Interface {
  std::vector<Signature> kernels;
  std::vector<Alias> aliases;

  const Signature* find(const std::string& kernel) const;
  /// Covers what launchers depend on: the kernels' order, names and parameter types.
  std::string digest() const;
  /// Each type once, and after the types that it is made of.
  std::vector<TypePointer> types() const;
};

/// "float[4]", "global const float*" and the like, for messages.
std::string describe(const Type& type);
std::string describe(const Parameter& parameter);

}  // namespace clpc::compiler

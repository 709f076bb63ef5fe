// A SPIR-V module in a form that can be edited.
#pragma once

#include <list>
#include <map>
#include <optional>
#include <spirv/unified1/spirv.hpp11>
#include <unordered_map>

#include "compiler/targets/spirv/binary/validation.hpp"

namespace clpc::compiler::spirv {

using Id = std::uint32_t;
using spv::Op;

/// In words.
inline constexpr std::size_t header_size = 5;

/// An enumerator of the specification, as an operand.
template <class Enum>
constexpr std::uint32_t word(Enum value) {
  return static_cast<std::uint32_t>(value);
}

/// The string that starts at `operands[first]`.
std::string text_at(const Words& operands, std::size_t first);

struct Instruction {
  Op opcode = Op::OpNop;
  /// Zero if the instruction has none.
  Id type = 0;
  Id result = 0;
  Words operands;
};

using Instructions = std::list<Instruction>;
using Position = Instructions::iterator;

/// To remove an instruction, assign `{}` to it: `OpNop` is not written.
class Module {
 public:
  /// The words need not pass the validator.
  explicit Module(const Words& words);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  Words words() const;
  /// The x of version 1.x.
  unsigned minor() const;
  void set_minor(unsigned minor);

  Instruction& definition(Id id) const;
  /// The definition of a value's type.
  const Instruction& type_of(Id value) const;
  /// The number of components of a vector type, and 1 for any other type.
  unsigned width(Id type) const;
  /// The component type of a vector type, and any other type itself.
  Id scalar(Id type) const;
  /// Of a struct, an array or a vector.
  Id member_type(Id type, std::size_t index) const;

  /// The low word of an integer constant; nothing for any other value.
  std::optional<std::uint32_t> value_of(Id value) const;
  /// The names of the functions that have no body.
  std::map<Id, std::string> imported_functions() const;
  /// The extended instruction set, which the back end always imports.
  Id opencl_std() const;

  /// Finds or adds a type or a constant.
  Id declare(Op opcode, Id type, const Words& operands);
  Id integer_type(unsigned bits);
  Id float_type(unsigned bits);
  /// A vector of `scalar`, or for a width of 1 `scalar` itself.
  Id vector_type(Id scalar, unsigned width);
  Id add_string(const std::string& text);

  /// Adds an instruction that has a result to `code`, and returns the result.
  Id insert(Position before, Op opcode, Id type, Words operands);
  /// A pointer to bytes. It is declared first, so that any constant can have it.
  Id byte_pointer_type(std::uint32_t storage_class);
  /// The constant as a type that differs only in what pointers point to. May add to `globals`.
  Id cast_constant(Position before, Id constant, Id type);
  /// The same address as a pointer to `pointee`. Inserts a cast if that takes one.
  Id cast_pointer(Position before, Id pointer, Id pointee);
  /// Inserts a vector with `value` in each component.
  Id splat(Position before, Id value, unsigned width);

  bool has(spv::Capability capability) const;
  void require(spv::Capability capability);
  /// The words are a decoration and its operands.
  void decorate(Id target, Words decoration);

  /// Capabilities, extensions, entry points and their modes, source text and names.
  Instructions preamble;
  Instructions decorations;
  /// Types, constants and variables.
  Instructions globals;
  Instructions code;

 private:
  void add(Instructions& section, Position before, Instruction instruction);

  Words header_;
  std::unordered_map<Id, Instruction*> definitions_;
};

}  // namespace clpc::compiler::spirv

// The way past the back end for an instruction that it would get wrong. The IR calls an undefined
// function in its stead, and the call is replaced once the module has been written.
#pragma once

#include "compiler/targets/spirv/binary/module.hpp"

namespace clpc::compiler::spirv {

/// A scalar or vector type.
struct NumberType {
  bool is_float = false;
  unsigned bits = 0;
  unsigned width = 1;
  bool operator==(const NumberType&) const = default;
};

/// The instruction has the call's result, and the call's arguments as its first operands.
struct Placeholder {
  Op opcode = Op::OpNop;
  /// For OpExtInst, the instruction of OpenCL.std.
  std::uint32_t extended_opcode = 0;
  /// The operands that follow the arguments.
  Words literals = {};
  /// What all pointers among the arguments point to. Without it, what the result does.
  std::optional<NumberType> pointee = {};
  /// For the result: each a decoration and its operands.
  std::vector<Words> decorations = {};
  std::optional<spv::Capability> capability = {};
  bool operator==(const Placeholder&) const = default;
};

/// Two opcodes are special. An OpLine's arguments are the index of a file, a line and a column. An
/// OpDecorate's are a variable and its alignment.
struct Placeholders {
  /// By the name of the function that stands for it.
  std::unordered_map<std::string, Placeholder> instructions;
  std::vector<std::string> files;
};

void replace_placeholders(Module& module, const Placeholders& placeholders);

}  // namespace clpc::compiler::spirv

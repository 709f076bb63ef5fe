// What SPIRV-Headers' grammar says of instructions.
#pragma once

#include <cstdint>
#include <optional>
#include <spirv/unified1/spirv.hpp11>
#include <string_view>

namespace clpc::compiler::spirv {

using spv::Capability;
using spv::Op;

template <class Enum>
constexpr std::uint32_t word(Enum value) {
  return static_cast<std::uint32_t>(value);
}

/// What a module must have in order to use an instruction.
struct Requirement {
  Capability capability;
  /// Of SPIR-V 1.x.
  unsigned minor;
};

Requirement requirement_of(Op opcode);

/// The number of the instruction of this name in the set OpenCL.std.
std::optional<std::uint32_t> opencl_instruction(std::string_view name);

}  // namespace clpc::compiler::spirv

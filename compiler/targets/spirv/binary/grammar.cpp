#include "compiler/targets/spirv/binary/grammar.hpp"

#include <algorithm>

namespace clpc::compiler::spirv {
namespace {

/// In the order of the opcodes.
constexpr std::pair<std::uint32_t, Requirement> core_instructions[] = {
#include "core_grammar.inc"
};

constexpr std::pair<std::string_view, std::uint32_t> opencl_instructions[] = {
#include "opencl_grammar.inc"
};

constexpr auto key = [](const auto& row) { return row.first; };
static_assert(std::ranges::is_sorted(core_instructions, {}, key));

}  // namespace

Requirement requirement_of(Op opcode) {
  return std::ranges::lower_bound(core_instructions, word(opcode), {}, key)->second;
}

std::optional<std::uint32_t> opencl_instruction(std::string_view name) {
  const auto* row = std::ranges::find(opencl_instructions, name, key);
  return row != std::end(opencl_instructions) ? std::optional{row->second} : std::nullopt;
}

}  // namespace clpc::compiler::spirv

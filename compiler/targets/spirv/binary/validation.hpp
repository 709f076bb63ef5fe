// SPIRV-Tools.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace clpc::compiler::spirv {

using Words = std::vector<std::uint32_t>;

Words words_of(const std::string& bytes);
std::string bytes_of(const Words& words);

/// Why the module is not valid SPIR-V 1.`minor`; empty if it is.
std::string find_fault(const Words& module, unsigned minor);

std::string disassemble(const Words& module);

}  // namespace clpc::compiler::spirv

#pragma once

#include "recording/files/recorded.hpp"
#include "tools/command_line/arguments.hpp"

namespace clpc::tools {

/// A recorded program's units, as the compiler takes them. Throws if one is SPIR-V, or has an
/// option whose effect the compiler does not know.
std::vector<Input> inputs_of(const std::string& stem, const layer::Recorded& program);

}  // namespace clpc::tools

#pragma once

#include <set>

#include "compiler/frontend/frontend.hpp"
#include "compiler/targets/spirv/binary/validation.hpp"

namespace clpc::compiler::spirv {

struct Translated {
  /// Has passed the validator.
  Words words;
  /// The values of its `needs` conditions.
  std::set<std::string> needs;
};

/// Compiles a program to SPIR-V 1.`minor`. LLVM may crash in here, and runs only once in a process.
Translated translate(const Input& input, const Environment& environment, unsigned minor,
                     std::ostream& log);

}  // namespace clpc::compiler::spirv

// Clang has the last word on whether a joined text means what the user's files do.
#pragma once

#include "compiler/frontend/frontend.hpp"

namespace clpc::compiler {

/// One way through the user's files that compiles.
struct Reading {
  Environment environment;
  std::string token_digest;
};

/// Empty if the text gives the same tokens and pragmas as the input, in each of the readings.
/// Otherwise a whole diagnostic, which names the first line that differs.
std::string find_difference(const Input& input, const std::string& text,
                            const std::vector<Reading>& readings);

}  // namespace clpc::compiler

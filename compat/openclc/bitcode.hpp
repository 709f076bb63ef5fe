#pragma once

#include <ostream>
#include <string>

#include "compiler/frontend/frontend.hpp"

namespace clpc::openclc {

/// The program as LLVM bitcode for SPIR's triple of this width. Throws if it has errors.
std::string bitcode(const compiler::Input& input, unsigned address_bits, bool as_text,
                    std::ostream& log);

}  // namespace clpc::openclc

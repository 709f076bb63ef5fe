// The pragmas that act on the preprocessor itself.
#pragma once

#include "source/directives.hpp"

namespace clpc::source {

bool is_system_header_pragma(const Words& words);

/// The words of the pragma in `_Pragma("…")`.
Words pragma_in(const std::string& literal);

/// The operands of those `_Pragma`s in the code that concern files or macros.
Words pragmas_for_preprocessor(const Words& code);

}  // namespace clpc::source

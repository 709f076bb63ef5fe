#pragma once

#include "sanitizer/messages.hpp"

namespace clpc::tools {

/// The compiler has the second unit's text and headers in "/<units>/1/".
inline constexpr const char* laid_out_units = "/<units>";

/// Gives each place of the plan the name that users know its file by, its line of text, and what
/// its comments say to ignore.
void complete_places(sanitizer::Plan& plan, const sanitizer::Request& request);

}  // namespace clpc::tools

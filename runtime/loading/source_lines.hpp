#pragma once

#include <string>
#include <string_view>

namespace clpc::detail {

/// Some drivers ignore `#line` directives, and count the lines of the whole source image. This
/// gives their log the files and lines that the directives name.
std::string with_users_lines(const std::string& log, std::string_view source);

}  // namespace clpc::detail

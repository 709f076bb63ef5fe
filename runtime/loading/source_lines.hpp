#pragma once

#include <string>
#include <string_view>

namespace clpc::detail {

/// Oclgrind ignores `#line` directives, and counts the lines of the whole source image. This
/// gives its log the files and lines that the directives name.
std::string with_users_lines(const std::string& log, std::string_view source);

}  // namespace clpc::detail

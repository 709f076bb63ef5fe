#pragma once

#include <string>
#include <string_view>

namespace clpc::detail {

/// Oclgrind ignores `#line` directives, and counts the lines of the whole source image. This
/// gives its log the files and lines that the directives name.
std::string with_users_lines(const std::string& log, std::string_view source);

/// A comment whose line N repeats line N of the user's files, for a driver that quotes by number.
/// Where several files have code on that line, it has each after the file's name.
std::string table_of_lines(std::string_view source);

}  // namespace clpc::detail

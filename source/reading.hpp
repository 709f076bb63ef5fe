// Reading a source file as people save it.
#pragma once

#include <string>
#include <string_view>

namespace clpc::source {

inline constexpr std::size_t max_source_size = std::size_t{64} << 20;

/// Throws unless the file can be read, is within the size limit and is not UTF-16.
std::string read_source(const std::string& path);

/// With no byte order mark and no NUL, and with every line ended by a plain newline.
std::string normalised(std::string_view bytes);

}  // namespace clpc::source

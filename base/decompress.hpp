#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace clpc::base {

/// Nothing unless `frame` is one zstd frame that holds `size` bytes.
std::optional<std::string> decompress(std::string_view frame, std::size_t size);

}  // namespace clpc::base

// A decoder for Zstandard, as RFC 8878 defines it. The runtime has its own so that every build of
// it reads every bundle: most cross builds have no libzstd to link.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace clpc::base {

/// Nothing unless `frame` is one frame that holds `size` bytes and needs no dictionary. Any bytes
/// are safe. A checksum in the frame is not verified, since each payload has its own.
std::optional<std::string> decompress(std::string_view frame, std::size_t size);

}  // namespace clpc::base

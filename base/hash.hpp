#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace clpc::base {

/// XXH3, 64 bits: finds damage.
std::uint64_t checksum(std::string_view bytes);

/// XXH3, 128 bits, as 32 hexadecimal digits: names content.
std::string digest(std::string_view bytes);

}  // namespace clpc::base

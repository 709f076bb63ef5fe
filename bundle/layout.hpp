// The constants that the bundle's reader and writer share. Released values never change.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/rounding.hpp"

namespace clpc::bundle {

/// As in PNG, the line ends and the end-of-file byte show up a transfer in text mode.
inline constexpr std::string_view magic = "CLPB\r\n\x1a\n";

namespace header {
inline constexpr std::size_t version = 8;          // 4 bytes
inline constexpr std::size_t index_size = 12;      // 4 bytes
inline constexpr std::size_t total_size = 16;      // 8 bytes
inline constexpr std::size_t index_checksum = 24;  // 8 bytes
inline constexpr std::size_t size = 32;
}  // namespace header

/// Payloads start at multiples of this, so that drivers may read them as words.
inline constexpr std::size_t payload_alignment = 16;

constexpr std::uint64_t aligned(std::uint64_t offset) {
  return base::rounded_up(offset, payload_alignment);
}

namespace bundle_tag {
enum : std::uint8_t { name = 1, variant, source_digest };
}
namespace variant_tag {
enum : std::uint8_t {
  definition = 1,
  program_digest,
  interface_digest,
  options,
  kernel,
  interface_types,
  image,
  need,
};
}
namespace kernel_tag {
enum : std::uint8_t {
  name = 1,
  parameter,
  optional,
  partial_groups,
  required_size,
  local_size,
  constant_parameter,
  unwritten_parameter,
};
}
namespace image_tag {
enum : std::uint8_t {
  name = 1,
  kind,
  preference,
  options,
  condition,
  payload,
  usage,
  proven,
  answers,
  // 10 is not used.
  is_default = 11,
};
}
namespace usage_tag {
enum : std::uint8_t { kernel = 1, figure };
}
namespace setting_tag {
enum : std::uint8_t { name = 1, value };
}
namespace size_tag {
enum : std::uint8_t { x = 1, y, z };
}
namespace payload_tag {
enum : std::uint8_t { offset = 1, stored_size, checksum, size };
}

}  // namespace clpc::bundle

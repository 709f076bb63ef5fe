#include "base/hash.hpp"

#include <cinttypes>
#include <cstdio>

// Inlined, so that programs which use the runtime have no further library to link.
#define XXH_INLINE_ALL
#include <xxhash.h>

namespace clpc::base {

std::uint64_t checksum(std::string_view bytes) {
  return XXH3_64bits(bytes.data(), bytes.size());
}

std::string digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  char digits[33];
  std::snprintf(digits, sizeof digits, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
  return digits;
}

}  // namespace clpc::base

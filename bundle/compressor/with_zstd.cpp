#include <zstd.h>

#include <algorithm>

#include "bundle/compressor/compressor.hpp"
#include "clpc/error.hpp"

namespace clpc::bundle {
namespace {

/// Level 9 makes machine code a tenth smaller, and takes ten times as long.
constexpr int level = 3;

/// A smaller gain is not worth starting the decoder, which is 2% of a small program's first result.
std::size_t least_gain(std::size_t size) {
  return std::clamp<std::size_t>(size / 2, 1 << 10, 16 << 10);
}

}  // namespace

Payload compressed(const Payload& payload) {
  if (payload.is_compressed()) {
    return payload;
  }
  std::string scratch;
  const std::string_view bytes = payload.view(scratch);
  std::string frame(ZSTD_compressBound(bytes.size()), '\0');
  const std::size_t size =
      ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), level);
  if (ZSTD_isError(size) != 0) {
    throw Error{std::string{"cannot compress an image: "} + ZSTD_getErrorName(size)};
  }
  if (size + least_gain(bytes.size()) > bytes.size()) {
    return payload;
  }
  Payload result = Payload::of(frame.substr(0, size));
  result.size = bytes.size();
  return result;
}

}  // namespace clpc::bundle

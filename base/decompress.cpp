#include "base/decompress.hpp"

#include "base/library.hpp"
#include "clpc/attributes.h"
#include "clpc/error.hpp"

using ZstdDecompress = std::size_t(void* out, std::size_t room, const void* in, std::size_t size);
using ZstdMeasure = std::size_t(const void* in, std::size_t size);

// From cmake/ZstdDecoder.cmake.
CLPC_EXTERN_C ZstdDecompress private_clpc_ZSTD_decompress;
CLPC_EXTERN_C ZstdMeasure private_clpc_ZSTD_findFrameCompressedSize;

namespace clpc::base {
namespace {

struct Zstd {
  ZstdDecompress* decompress;
  ZstdMeasure* frame_size;
};

Zstd find_zstd() {
#ifdef CLPC_LOADS_ZSTD
  std::string reason;
  void* library = open_library(CLPC_LOADS_ZSTD, reason);
  if (library == nullptr) {
    throw Error{
        "the bundle is compressed, and this runtime was built with no zstd of its own; install "
        "zstd, or give clpc --no-compress (" +
        reason + ")"};
  }
  return {reinterpret_cast<ZstdDecompress*>(find_symbol(library, "ZSTD_decompress")),
          reinterpret_cast<ZstdMeasure*>(find_symbol(library, "ZSTD_findFrameCompressedSize"))};
#else
  return {private_clpc_ZSTD_decompress, private_clpc_ZSTD_findFrameCompressedSize};
#endif
}

}  // namespace

std::optional<std::string> decompress(std::string_view frame, std::size_t size) {
  static const Zstd zstd = find_zstd();
  // zstd would also take a run of frames, and those of its early formats, whose code is left out.
  if (frame.substr(0, 4) != "\x28\xB5\x2F\xFD" ||
      zstd.frame_size(frame.data(), frame.size()) != frame.size()) {
    return std::nullopt;
  }
  std::string bytes(size, '\0');
  if (zstd.decompress(bytes.data(), size, frame.data(), frame.size()) != size) {
    return std::nullopt;
  }
  return bytes;
}

}  // namespace clpc::base

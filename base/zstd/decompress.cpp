#include "base/zstd/decompress.hpp"

#include "base/zstd/literals.hpp"
#include "base/zstd/sequences.hpp"

namespace clpc::base {
namespace zstd {
namespace {

enum class BlockType : std::uint8_t { raw, repeated, compressed, reserved };

/// Gives the number of bytes that follow the last block.
std::size_t take_frame_header(std::string_view& frame, std::size_t size) {
  require(take_number(frame, 4) == 0xFD2FB528);
  const std::uint64_t flags = take_number(frame, 1);
  const bool is_one_segment = (flags & 0x20) != 0;
  const bool is_reserved = (flags & 0x08) != 0;
  const bool has_checksum = (flags & 0x04) != 0;
  require(!is_reserved);
  // The window's size does not matter, since all of the output is kept.
  take(frame, is_one_segment ? 0 : 1);
  const std::size_t dictionary_bytes = (std::size_t{1} << (flags & 3)) / 2;
  require(take_number(frame, dictionary_bytes) == 0);
  const std::size_t size_bytes = std::size_t{1} << (flags >> 6);
  if (size_bytes > 1 || is_one_segment) {
    require(take_number(frame, size_bytes) + (size_bytes == 2 ? 256 : 0) == size);
  }
  return has_checksum ? 4 : 0;
}

void take_blocks(std::string_view& frame, Output& output) {
  LiteralsDecoder literals;
  SequencesDecoder sequences;
  for (bool is_last = false; !is_last;) {
    const auto header = static_cast<std::size_t>(take_number(frame, 3));
    is_last = (header & 1) != 0;
    const auto type = static_cast<BlockType>(header >> 1 & 3);
    const std::size_t size = header >> 3;
    require(type != BlockType::reserved && size <= max_block_size);
    std::string_view block = take(frame, type == BlockType::repeated ? 1 : size);
    if (type == BlockType::raw) {
      block.copy(output.claim(size), size);
    } else if (type == BlockType::repeated) {
      std::fill_n(output.claim(size), size, block.front());
    } else {
      const std::string_view decoded = literals.decode(block);
      sequences.decode(block, decoded, output);
    }
  }
}

}  // namespace
}  // namespace zstd

std::optional<std::string> decompress(std::string_view frame, std::size_t size) try {
  const std::size_t trailer_size = zstd::take_frame_header(frame, size);
  std::string bytes(size + zstd::piece_size, '\0');
  zstd::Output output{bytes.data(), bytes.data(), bytes.data() + size};
  zstd::take_blocks(frame, output);
  zstd::require(output.next == output.end && frame.size() == trailer_size);
  bytes.resize(size);
  return bytes;
} catch (const zstd::Malformed&) {
  return std::nullopt;
}

}  // namespace clpc::base

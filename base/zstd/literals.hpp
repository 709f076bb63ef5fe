// The first section of a compressed block: the bytes that are no copy of earlier ones (RFC 8878,
// 3.1.1.3.1 and 4.2).
#pragma once

#include <array>
#include <string>
#include <vector>

#include "base/zstd/input.hpp"

namespace clpc::base::zstd {

inline constexpr std::size_t max_block_size = std::size_t{128} << 10;

/// Bytes are copied in pieces of this size, so each buffer has as many to spare at its end.
inline constexpr std::size_t piece_size = 16;

/// One serves a whole frame, since a block can use the code of the one before.
class LiteralsDecoder {
 public:
  /// Removes the section from the start of `block`. The result lasts until the next call.
  std::string_view decode(std::string_view& block);

 private:
  static constexpr unsigned max_code_bits = 11;

  struct Code {
    char symbol;
    std::uint8_t bits;
  };

  char* make_room(std::size_t size);
  void build_codes(std::vector<std::uint8_t> weights);
  char decode_symbol(BackwardBits& bits) const;
  void finish_stream(BackwardBits bits, char* next, const char* end) const;
  void decode_four_streams(std::string_view input, char* out, std::size_t size) const;

  /// By the next `max_code_bits` of a stream.
  std::array<Code, std::size_t{1} << max_code_bits> codes_{};
  bool has_codes_ = false;
  std::string buffer_;
};

}  // namespace clpc::base::zstd

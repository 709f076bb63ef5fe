// The second section of a compressed block. Each sequence appends some literals, and then a copy of
// earlier output (RFC 8878, 3.1.1.3.2 to 3.1.1.5).
#pragma once

#include "base/zstd/fse.hpp"

namespace clpc::base::zstd {

/// The whole frame's bytes. There are `piece_size` more after `end`, which may be overwritten.
struct Output {
  char* start;
  char* next;
  char* end;

  /// Moves past them, and gives their start.
  char* claim(std::size_t count) {
    require(count <= static_cast<std::size_t>(end - next));
    next += count;
    return next - count;
  }
};

/// One serves a whole frame, since a block can use the tables and offsets of the one before.
class SequencesDecoder {
 public:
  /// `literals` are from a `LiteralsDecoder`, which leaves bytes to spare after them.
  void decode(std::string_view section, std::string_view literals, Output& output);

 private:
  /// Gives the literals that are left over.
  std::string_view execute(std::size_t count, std::string_view stream, std::string_view literals,
                           Output& output);

  FseTable literal_lengths_;
  FseTable offsets_;
  FseTable match_lengths_;
  /// The latest is first.
  std::array<std::size_t, 3> recent_offsets_{1, 4, 8};
};

}  // namespace clpc::base::zstd

#include "base/zstd/sequences.hpp"

#include "base/zstd/literals.hpp"

namespace clpc::base::zstd {
namespace {

/// One of the three numbers of a sequence.
struct Field {
  Alphabet alphabet;
  Distribution predefined;
};

Field literal_length_field() {
  return {{0,
           {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,  0,  0,  0,  0,  1,  1,
            1, 1, 2, 2, 3, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16},
           9},
          {6, {4, 3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1, 1,  1,  2,  2,
               2, 2, 2, 2, 2, 2, 2, 3, 2, 1, 1, 1, 1, 1, -1, -1, -1, -1}}};
}

Field offset_field() {
  return {{1,
           {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
            16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31},
           8},
          {5, {1, 1, 1, 1, 1, 1, 2, 2, 2, 1,  1,  1,  1,  1, 1,
               1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1}}};
}

Field match_length_field() {
  return {
      {3,
       {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,  0,  0,  0,  0,  0,  0, 0,
        0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16},
       9},
      {6, {1, 4, 3, 2, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,  1,  1,  1,  1,  1,  1, 1,
           1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1, -1, -1}}};
}

enum class TableMode : std::uint8_t { predefined, one_symbol, described, as_before };

void take_table(std::string_view& section, std::uint64_t mode, const Field& field,
                FseTable& table) {
  switch (static_cast<TableMode>(mode & 3)) {
    case TableMode::predefined:
      table.build(field.predefined, field.alphabet);
      break;
    case TableMode::one_symbol: {
      Distribution only{0, std::vector<int>(static_cast<std::size_t>(take_number(section, 1)))};
      only.counts.push_back(1);
      table.build(only, field.alphabet);
      break;
    }
    case TableMode::described:
      table.build(take_distribution(section, field.alphabet), field.alphabet);
      break;
    case TableMode::as_before:
      break;
  }
}

std::size_t take_count(std::string_view& section) {
  const std::uint64_t first = take_number(section, 1);
  return static_cast<std::size_t>(first < 128   ? first
                                  : first < 255 ? (first - 128) * 256 + take_number(section, 1)
                                                : take_number(section, 2) + 0x7F00);
}

/// The values 1 to 3 stand for recent offsets. Puts the result first among those.
std::size_t resolve_offset(std::size_t value, bool has_literals,
                           std::array<std::size_t, 3>& recent) {
  const std::size_t choice = value - (has_literals ? 1 : 0);
  if (value > 3) {
    recent = {value - 3, recent[0], recent[1]};
  } else if (choice == 1) {
    recent = {recent[1], recent[0], recent[2]};
  } else if (choice != 0) {
    recent = {choice == 2 ? recent[2] : recent[0] - 1, recent[0], recent[1]};
  }
  return recent[0];
}

/// Copies up to `piece` bytes too many. If the two overlap, they are at least `piece` apart.
template <std::size_t piece>
void copy_in_pieces(char* to, const char* from, std::size_t count) {
  std::size_t done = 0;
  do {
    std::memcpy(to + done, from + done, piece);
    done += piece;
  } while (done < count);
}

void copy_match(char* to, std::size_t offset, std::size_t count) {
  constexpr std::size_t half = piece_size / 2;
  if (offset >= piece_size) {
    copy_in_pieces<piece_size>(to, to - offset, count);
  } else if (offset >= half) {
    copy_in_pieces<half>(to, to - offset, count);
  } else {
    // Once the pattern has been repeated, a multiple of its length serves as the offset.
    const char* from = to - offset;
    for (std::size_t index = 0; index < half; ++index) {
      to[index] = from[index];
    }
    constexpr std::uint8_t multiples[half]{0, 8, 8, 9, 8, 10, 12, 14};
    if (count > half) {
      copy_in_pieces<half>(to + half, to + half - multiples[offset], count - half);
    }
  }
}

}  // namespace

std::string_view SequencesDecoder::execute(std::size_t count, std::string_view stream,
                                           std::string_view literals, Output& output) {
  // Local copies can stay in registers, where a write of bytes might change anything else.
  Output out = output;
  std::array<std::size_t, 3> recent = recent_offsets_;
  BackwardBits bits{stream};
  FseTable::State literal_length = literal_lengths_.first(bits);
  FseTable::State offset = offsets_.first(bits);
  FseTable::State match_length = match_lengths_.first(bits);
  for (; count > 0; --count) {
    bits.refill();
    const std::size_t offset_value = offset.base_value + bits.read(offset.extra_bits);
    const std::size_t match_size = match_length.base_value + bits.read(match_length.extra_bits);
    // The three states take up to 26 bits.
    if (offset.extra_bits + match_length.extra_bits + literal_length.extra_bits + 26U >
        BackwardBits::capacity) {
      bits.refill();
    }
    const std::size_t literal_size =
        literal_length.base_value + bits.read(literal_length.extra_bits);
    if (count > 1) {
      literal_length = literal_lengths_.next(literal_length, bits);
      match_length = match_lengths_.next(match_length, bits);
      offset = offsets_.next(offset, bits);
    }

    char* to = out.claim(literal_size + match_size);
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size follows.
    copy_in_pieces<piece_size>(to, take(literals, literal_size).data(), literal_size);
    to += literal_size;
    const std::size_t distance = resolve_offset(offset_value, literal_size != 0, recent);
    require(distance != 0 && distance <= static_cast<std::size_t>(to - out.start));
    copy_match(to, distance, match_size);
  }
  require(bits.left() == 0);
  output = out;
  recent_offsets_ = recent;
  return literals;
}

void SequencesDecoder::decode(std::string_view section, std::string_view literals, Output& output) {
  const std::size_t count = take_count(section);
  if (count == 0) {
    require(section.empty());
  } else {
    const std::uint64_t modes = take_number(section, 1);
    require((modes & 3) == 0);
    take_table(section, modes >> 6, literal_length_field(), literal_lengths_);
    take_table(section, modes >> 4, offset_field(), offsets_);
    take_table(section, modes >> 2, match_length_field(), match_lengths_);
    literals = execute(count, section, literals, output);
  }
  literals.copy(output.claim(literals.size()), literals.size());
}

}  // namespace clpc::base::zstd

#include "base/zstd/literals.hpp"

#include "base/zstd/fse.hpp"

namespace clpc::base::zstd {
namespace {

enum class LiteralsType : std::uint8_t { raw, repeated, coded, coded_as_before };

/// All but the last symbol's, which follows from them.
std::vector<std::uint8_t> take_weights(std::string_view& input) {
  const auto header = static_cast<std::size_t>(take_number(input, 1));
  std::vector<std::uint8_t> weights;
  if (header >= 128) {
    const std::size_t count = header - 127;
    for (const char pair : take(input, (count + 1) / 2)) {
      weights.push_back(static_cast<std::uint8_t>(pair) >> 4);
      weights.push_back(static_cast<std::uint8_t>(pair) & 15);
    }
    weights.resize(count);
    return weights;
  }

  std::string_view coded = take(input, header);
  const Alphabet alphabet{0, std::vector<std::uint8_t>(12), 6};
  FseTable table;
  table.build(take_distribution(coded, alphabet), alphabet);
  BackwardBits bits{coded};
  // Two states take turns, until one of them runs out of bits.
  FseTable::State state = table.first(bits);
  FseTable::State other = table.first(bits);
  do {
    require(weights.size() < 254);
    weights.push_back(static_cast<std::uint8_t>(state.base_value));
    bits.refill();
    state = table.next(state, bits);
    std::swap(state, other);
  } while (bits.left() >= 0);
  weights.push_back(static_cast<std::uint8_t>(state.base_value));
  return weights;
}

}  // namespace

char* LiteralsDecoder::make_room(std::size_t size) {
  require(size <= max_block_size);
  buffer_.resize(std::max(buffer_.size(), size + piece_size));
  return buffer_.data();
}

void LiteralsDecoder::build_codes(std::vector<std::uint8_t> weights) {
  std::uint32_t total = 0;
  for (const unsigned weight : weights) {
    total += (1U << weight) / 2;
  }
  require(total != 0);
  const unsigned longest = highest_bit(total) + 1;
  const std::uint32_t rest = (1U << longest) - total;
  require(longest <= max_code_bits && (rest & (rest - 1)) == 0);
  weights.push_back(static_cast<std::uint8_t>(highest_bit(rest) + 1));

  // Longer codes come first. The weights add up to a power of two, so they fill the table.
  Code* next = codes_.data();
  for (unsigned weight = 1; weight <= longest; ++weight) {
    const auto bits = static_cast<std::uint8_t>(longest + 1 - weight);
    for (std::size_t symbol = 0; symbol < weights.size(); ++symbol) {
      if (weights[symbol] == weight) {
        next =
            std::fill_n(next, 1U << (max_code_bits - bits), Code{static_cast<char>(symbol), bits});
      }
    }
  }
  has_codes_ = true;
}

inline char LiteralsDecoder::decode_symbol(BackwardBits& bits) const {
  const Code code = codes_[bits.peek(max_code_bits)];
  bits.skip(code.bits);
  return code.symbol;
}

void LiteralsDecoder::finish_stream(BackwardBits bits, char* next, const char* end) const {
  for (; next != end; ++next) {
    bits.refill();
    *next = decode_symbol(bits);
  }
  require(bits.left() == 0);
}

void LiteralsDecoder::decode_four_streams(std::string_view input, char* out,
                                          std::size_t size) const {
  std::string_view sizes = take(input, 6);
  const auto take_stream = [&] {
    return take(input, static_cast<std::size_t>(take_number(sizes, 2)));
  };
  BackwardBits first{take_stream()};
  BackwardBits second{take_stream()};
  BackwardBits third{take_stream()};
  BackwardBits fourth{input};
  const std::size_t part = (size + 3) / 4;
  require(3 * part <= size);

  // Side by side, since each symbol of a stream must wait for the one before.
  constexpr std::size_t per_refill = BackwardBits::capacity / max_code_bits;
  std::size_t done = 0;
  while (done + per_refill <= size - 3 * part) {
    first.refill();
    second.refill();
    third.refill();
    fourth.refill();
    for (const std::size_t end = done + per_refill; done < end; ++done) {
      out[done] = decode_symbol(first);
      out[part + done] = decode_symbol(second);
      out[2 * part + done] = decode_symbol(third);
      out[3 * part + done] = decode_symbol(fourth);
    }
  }
  finish_stream(first, out + done, out + part);
  finish_stream(second, out + part + done, out + 2 * part);
  finish_stream(third, out + 2 * part + done, out + 3 * part);
  finish_stream(fourth, out + 3 * part + done, out + size);
}

std::string_view LiteralsDecoder::decode(std::string_view& block) {
  const std::uint64_t start = little_endian(block.substr(0, 1));
  const auto type = static_cast<LiteralsType>(start & 3);
  const auto size_format = static_cast<std::size_t>(start >> 2 & 3);

  if (type == LiteralsType::raw || type == LiteralsType::repeated) {
    const auto size = static_cast<std::size_t>(
        size_format % 2 == 0 ? take_number(block, 1) >> 3
                             : take_number(block, size_format == 1 ? 2 : 3) >> 4);
    char* out = make_room(size);
    if (type == LiteralsType::raw) {
      take(block, size).copy(out, size);
    } else {
      std::fill_n(out, size, take(block, 1).front());
    }
    return {out, size};
  }

  // The header has two sizes of equal width.
  const std::size_t header_size = std::max<std::size_t>(size_format + 2, 3);
  const std::size_t width = 4 * header_size - 2;
  const std::uint64_t sizes = take_number(block, header_size) >> 4;
  const auto size = static_cast<std::size_t>(sizes & ((1U << width) - 1));
  std::string_view input = take(block, static_cast<std::size_t>(sizes >> width));
  if (type == LiteralsType::coded) {
    build_codes(take_weights(input));
  }
  require(has_codes_);
  char* out = make_room(size);
  if (size_format == 0) {
    finish_stream(BackwardBits{input}, out, out + size);
  } else {
    decode_four_streams(input, out, size);
  }
  return {out, size};
}

}  // namespace clpc::base::zstd

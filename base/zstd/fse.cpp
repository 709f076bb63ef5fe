#include "base/zstd/fse.hpp"

namespace clpc::base::zstd {

Distribution take_distribution(std::string_view& input, const Alphabet& alphabet) {
  std::size_t position = 0;
  const auto read = [&](unsigned count) {
    require(position + count <= 8 * input.size());
    const std::uint64_t bits = little_endian(input.substr(position / 8, 3)) >> (position % 8);
    position += count;
    return static_cast<unsigned>(bits) & ((1U << count) - 1);
  };

  Distribution distribution;
  distribution.accuracy = 5 + read(4);
  require(distribution.accuracy <= alphabet.max_accuracy);
  std::vector<int>& counts = distribution.counts;
  for (unsigned left = 1U << distribution.accuracy; left > 0;) {
    // A number from 0 to `left` + 1. The smallest ones take one bit less.
    const unsigned width = highest_bit(left + 1);
    const unsigned short_numbers = (2U << width) - (left + 2);
    unsigned number = read(width);
    if (number >= short_numbers && read(1) != 0) {
      number += (1U << width) - short_numbers;
    }
    counts.push_back(static_cast<int>(number) - 1);
    left -= number == 0 ? 1 : number - 1;
    // After a count of zero comes the number of further ones.
    for (unsigned zeros = 3; number == 1 && zeros == 3;) {
      zeros = read(2);
      counts.resize(counts.size() + zeros);
    }
    require(counts.size() <= alphabet.extra_bits.size());
  }
  take(input, (position + 7) / 8);
  return distribution;
}

void FseTable::build(const Distribution& distribution, const Alphabet& alphabet) {
  const std::vector<int>& counts = distribution.counts;
  require(counts.size() <= alphabet.extra_bits.size());
  accuracy_ = distribution.accuracy;
  is_built_ = true;
  const unsigned size = 1U << accuracy_;

  // The rarest symbols take the last states, and the others are scattered over the rest.
  std::array<std::uint8_t, std::tuple_size_v<decltype(states_)>> symbols{};
  unsigned rest = size;
  for (std::size_t symbol = 0; symbol < counts.size(); ++symbol) {
    if (counts[symbol] < 0) {
      symbols[--rest] = static_cast<std::uint8_t>(symbol);
    }
  }
  unsigned place = 0;
  std::vector<State> of_symbol(counts.size());
  std::uint32_t value = alphabet.first_value;
  for (std::size_t symbol = 0; symbol < counts.size(); ++symbol) {
    for (int left = counts[symbol]; left > 0; --left) {
      symbols[place] = static_cast<std::uint8_t>(symbol);
      do {
        place = (place + size / 2 + size / 8 + 3) & (size - 1);
      } while (place >= rest);
    }
    of_symbol[symbol] = {value, alphabet.extra_bits[symbol], 0,
                         static_cast<std::uint16_t>(std::max(counts[symbol], 1))};
    value += std::uint32_t{1} << alphabet.extra_bits[symbol];
  }

  // A symbol's states share out the whole table as their successors.
  for (unsigned index = 0; index < size; ++index) {
    State& state = states_[index];
    state = of_symbol[symbols[index]];
    const unsigned rank = of_symbol[symbols[index]].next_base++;
    state.next_bits = static_cast<std::uint8_t>(accuracy_ - highest_bit(rank));
    state.next_base = static_cast<std::uint16_t>((rank << state.next_bits) - size);
  }
}

}  // namespace clpc::base::zstd

// Finite State Entropy (RFC 8878, 4.1), which codes the sequences and the weights of literals.
#pragma once

#include <array>
#include <vector>

#include "base/zstd/input.hpp"

namespace clpc::base::zstd {

/// What the symbols of one kind stand for. Each covers the values after those of the one before.
struct Alphabet {
  std::uint32_t first_value;
  /// For each symbol, how many bits from the stream pick among its values.
  std::vector<std::uint8_t> extra_bits;
  /// A table has 2 to the power of its accuracy states.
  unsigned max_accuracy;
};

/// The number of states for each symbol. -1 gives one state to a symbol that is rarer still.
struct Distribution {
  unsigned accuracy = 0;
  std::vector<int> counts;
};

/// Removes it from the start of `input`. Its counts add up to the number of states.
Distribution take_distribution(std::string_view& input, const Alphabet& alphabet);

class FseTable {
 public:
  struct State {
    std::uint32_t base_value;
    std::uint8_t extra_bits;
    /// The next state is `next_base` plus a number of this many bits, and always in the table.
    std::uint8_t next_bits;
    std::uint16_t next_base;
  };

  void build(const Distribution& distribution, const Alphabet& alphabet);

  State first(BackwardBits& bits) const {
    require(is_built_);
    return states_[bits.read(accuracy_)];
  }

  State next(State state, BackwardBits& bits) const {
    return states_[state.next_base + bits.read(state.next_bits)];
  }

 private:
  std::array<State, 512> states_{};
  unsigned accuracy_ = 0;
  bool is_built_ = false;
};

}  // namespace clpc::base::zstd

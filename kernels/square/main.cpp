// Squares a thousand numbers.
#include <cstdio>
#include <numeric>

#include "square.hpp"

int main() try {
  std::vector<float> values(1000);
  std::iota(values.begin(), values.end(), 0.0F);

  const clpc::Queue queue;
  const kernels::square::Program program{queue};
  const clpc::Buffer<float> input{queue, values};
  clpc::Buffer<float> output{queue, values.size()};
  program.square(queue, clpc::Range{values.size()}.round_up(), input, output, values.size());

  const std::vector<float> squares = output.read(queue);
  std::size_t correct = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    correct += squares[i] == values[i] * values[i] ? 1 : 0;
  }
  std::printf("%zu of %zu squares are right, from %s on %s\n", correct, values.size(),
              program.image().c_str(), queue.device().name().c_str());
  return correct == values.size() ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

// Sums 1 to 50,000 in two passes.
#include <cstdio>
#include <numeric>

#include "reduce.hpp"

int main() try {
  constexpr unsigned count = 50'000;
  constexpr unsigned groups = 16;
  constexpr unsigned group_size = 64;
  std::vector<unsigned> values(count);
  std::iota(values.begin(), values.end(), 1U);

  const clpc::Queue queue;
  const kernels::reduce::Program program{queue};
  const clpc::Buffer<unsigned> input{queue, values};
  clpc::Buffer<unsigned> partial{queue, groups};
  clpc::Buffer<unsigned> total{queue, 1};
  const clpc::Local<unsigned> scratch{group_size};
  program.sum(queue, clpc::Range{groups * group_size}.local(group_size), input, count, scratch,
              partial);
  program.sum(queue, clpc::Range{group_size}.local(group_size), partial, groups, scratch, total);

  const unsigned sum = total.read(queue)[0];
  const bool right = sum == count / 2 * (count + 1);
  std::printf("The sum %u is %s, from %s on %s\n", sum, right ? "right" : "WRONG",
              program.image().c_str(), queue.device().name().c_str());
  return right ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

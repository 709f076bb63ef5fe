// A tiled matrix product, with sizes that the tile does not divide.
#include <cstdio>

#include "matmul.hpp"

namespace {

/// Small whole numbers, so that every sum is exact in any order.
std::vector<float> make_matrix(std::size_t size, std::size_t period) {
  std::vector<float> matrix(size);
  for (std::size_t i = 0; i < size; ++i) {
    matrix[i] = static_cast<float>(i % period) - 3;
  }
  return matrix;
}

}  // namespace

int main() try {
  constexpr std::size_t rows = 45;
  constexpr std::size_t depth = 37;
  constexpr std::size_t columns = 50;
  const std::vector<float> a = make_matrix(rows * depth, 7);
  const std::vector<float> b = make_matrix(depth * columns, 11);

  const clpc::Queue queue;
  const kernels::matmul::Program program{queue};
  clpc::Buffer<float> c{queue, rows * columns};
  program.multiply(queue, clpc::Range{columns, rows}.round_up(),
                   clpc::Buffer<const float>{queue, a}, clpc::Buffer<const float>{queue, b}, c,
                   rows, depth, columns);

  std::vector<float> expected(rows * columns);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    for (std::size_t k = 0; k < depth; ++k) {
      expected[i] += a[i / columns * depth + k] * b[k * columns + i % columns];
    }
  }
  const bool right = c.read(queue) == expected;
  std::printf("The %zux%zu product is %s, from %s on %s\n", rows, columns,
              right ? "right" : "WRONG", program.image().c_str(), queue.device().name().c_str());
  return right ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

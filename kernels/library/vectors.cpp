#include "vectors.hpp"

#include <numeric>

#include "dot.hpp"

namespace vectors {
namespace {

const clpc::Queue& queue() {
  static const clpc::Queue one;
  return one;
}

template <class T>
const kernels::dot::Program<T>& program() {
  static const kernels::dot::Program<T> loaded{queue()};
  return loaded;
}

template <class T>
T dot_of(const std::vector<T>& x, const std::vector<T>& y) {
  if (x.size() != y.size()) {
    throw std::runtime_error{"the vectors' sizes differ"};
  }
  constexpr std::size_t groups = 128;
  // Each target has its own size.
  const std::size_t group_size = std::stoul(program<T>().variant().value("GROUP"));
  clpc::Buffer<T> sums{queue(), groups};
  program<T>().partial_dots(queue(), groups * group_size, x.size(),
                            clpc::Buffer<const T>{queue(), x}, clpc::Buffer<const T>{queue(), y},
                            sums);
  const clpc::Mapping<T> mapped = sums.map(queue());
  return std::accumulate(mapped.begin(), mapped.end(), T{0});
}

}  // namespace

float dot(const std::vector<float>& x, const std::vector<float>& y) {
  return dot_of(x, y);
}

double dot(const std::vector<double>& x, const std::vector<double>& y) {
  return dot_of(x, y);
}

bool has_double() {
  return kernels::dot::Program<double>::fits(queue().device());
}

std::string describe() {
  return program<float>().variant().name() + " from " + program<float>().image();
}

}  // namespace vectors

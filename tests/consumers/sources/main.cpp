// Prints the image that was loaded and what the kernel computed.
#include <cstdio>
#include <exception>

#include "scale.hpp"

int main() try {
  clpc::Queue queue;
  kernels::scale::Program program{queue};
  kernels::scale::Line line{};
  line.start = 10;
  line.step = 2;
  clpc::Buffer<std::int64_t> values{queue, 4};
  program.scale(queue, values.size(), values, line);

  std::printf("%s:", program.image().c_str());
  for (const std::int64_t value : values.read(queue)) {
    std::printf(" %d", static_cast<int>(value));
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

// The time from creating a program to its first checked result, from source and from machine code.
#include <cstdio>

#include "matmul.hpp"
#include "measure.hpp"

namespace {

using clpc::bench::cold_median;

constexpr int side = 64;

double first_result(const char* image) {
  const clpc::Queue queue;
  const clpc::Buffer<float> twos{queue, std::vector<float>(side * side, 2)};
  clpc::Buffer<float> product{queue, side * side};
  std::vector<float> result;
  const double seconds = clpc::bench::seconds_for([&] {
    const kernels::matmul::Program program{queue, clpc::Options{}.image(image)};
    program.multiply(queue, {side, side}, twos, twos, product, side, side, side);
    result = product.read(queue);
  });
  if (result != std::vector<float>(side * side, 4 * side)) {
    throw std::runtime_error{std::string{"the product is wrong from "} + image};
  }
  return seconds;
}

}  // namespace

int main() try {
  const std::string device = clpc::bench::run_cold([] { return clpc::Device::select().name(); });
  const double source = cold_median(3, [] { return first_result("source"); });
  const double native = cold_median(3, [] { return first_result("native"); });
  std::printf("From creating the program to a checked %dx%d matrix product on %s,\n", side, side,
              device.c_str());
  std::printf("with driver caches empty (medians of 3):\n");
  std::printf("  from source        %8.1f ms\n", source * 1000);
  std::printf("  from native image  %8.1f ms   %.0f times faster\n", native * 1000,
              source / native);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

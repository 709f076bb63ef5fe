// Usage: spirv_speed [IMAGE]. Times the samples' kernels from SPIR-V and from source, on the device
// that CLPC_DEVICE selects. IMAGE is `spirv`, which is the best that the device takes, or a
// version.
#include <cstdio>
#include <numeric>

#include "blur.hpp"
#include "matmul.hpp"
#include "measure.hpp"
#include "reduce.hpp"
#include "square.hpp"

namespace {

using clpc::Buffer;
using clpc::Queue;

constexpr int launches = 41;

/// The two take turns, so that a change in the machine's load affects both.
template <class Program, class Launch>
void compare(const char* name, const Queue& queue, const std::string& image, Launch launch) {
  const Program source{queue, clpc::Options{}.image("source")};
  const Program spirv{queue, clpc::Options{}.image(image)};
  launch(source).wait();  // PoCL compiles again at the first launch.
  launch(spirv).wait();
  std::vector<double> source_times(launches);
  std::vector<double> spirv_times(launches);
  for (int i = 0; i < launches; ++i) {
    source_times[i] = launch(source).seconds();
    spirv_times[i] = launch(spirv).seconds();
  }
  const double from_source = clpc::bench::median(source_times);
  const double from_spirv = clpc::bench::median(spirv_times);
  std::printf("%-7s source %7.2f ms   %s %7.2f ms   ratio %.2f\n", name, from_source * 1000,
              spirv.image().c_str(), from_spirv * 1000, from_spirv / from_source);
}

template <class T>
Buffer<T> counting(const Queue& queue, std::size_t count) {
  std::vector<T> values(count);
  std::iota(values.begin(), values.end(), T{1});
  return {queue, values};
}

void time_matmul(const Queue& queue, const std::string& image) {
  constexpr int side = 512;
  const auto a = counting<float>(queue, side * side);
  const auto b = counting<float>(queue, side * side);
  auto c = counting<float>(queue, side * side);
  compare<kernels::matmul::Program>("matmul", queue, image, [&](const auto& program) {
    return program.multiply(queue, clpc::Range{side, side}, a, b, c, side, side, side);
  });
}

void time_square(const Queue& queue, const std::string& image) {
  constexpr std::uint32_t count = 1 << 24;
  const auto input = counting<float>(queue, count);
  auto output = counting<float>(queue, count);
  compare<kernels::square::Program>("square", queue, image, [&](const auto& program) {
    return program.square(queue, count, input, output, count);
  });
}

void time_reduce(const Queue& queue, const std::string& image) {
  constexpr std::uint32_t count = 1 << 23;
  constexpr int groups = 1 << 13;
  constexpr int group_size = 64;
  const auto values = counting<std::uint32_t>(queue, count);
  auto sums = counting<std::uint32_t>(queue, groups);
  compare<kernels::reduce::Program>("reduce", queue, image, [&](const auto& program) {
    return program.sum(queue, clpc::Range{groups * group_size}.local(group_size), values, count,
                       clpc::Local<std::uint32_t>{group_size}, sums);
  });
}

void time_blur(const Queue& queue, const std::string& image) {
  constexpr int width = 640;
  constexpr int height = 480;
  const clpc::PixelFormat rgba{clpc::Channels::rgba, clpc::ChannelType::unorm8};
  const std::vector<clpc::uchar4> pixels(width * height, {200, 100, 50, 255});
  const clpc::Image2D input{queue, rgba, {width, height}, pixels};
  clpc::Image2D output{queue, rgba, {width, height}};
  const clpc::Sampler sampler{queue, clpc::Coordinates::pixels, clpc::Addressing::clamp_to_edge,
                              clpc::Filter::nearest};
  const kernels::blur::Settings settings{{1.0F, 0.9F, 0.7F}, 2};
  compare<kernels::blur::Program>("blur", queue, image, [&](const auto& program) {
    return program.blur(queue, clpc::Range{width, height}.local(8, 8), input, sampler, settings,
                        output);
  });
}

}  // namespace

int main(int argc, char** argv) try {
  const Queue queue;
  std::printf("%s, medians of %d launches\n", queue.device().name().c_str(), launches);
  for (const auto time : {time_matmul, time_square, time_reduce, time_blur}) {
    time(queue, argc > 1 ? argv[1] : "spirv");
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

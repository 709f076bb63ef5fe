// Usage: kernel_speed [IMAGE]. Checks and times the samples' kernels from an image and from source,
// on the device that CLPC_DEVICE selects. IMAGE is a name or a prefix: `spirv` (the default),
// `spirv:1.0` or `nvidia`.
#include <cstdio>
#include <numeric>

#include "blur.hpp"
#include "matmul.hpp"
#include "measure.hpp"
#include "reduce.hpp"
#include "runtime/opencl/live_device.hpp"
#include "square.hpp"

namespace {

using clpc::Buffer;
using clpc::Queue;

constexpr int launches = 41;

struct Setting {
  Queue queue;
  std::string image;
  /// For each side of the work. On a GPU, a small launch would time only the driver.
  int scale;
};

/// `launch` gets a program. `take_result` says whether the output is right, and then spoils it.
template <class Program, class Launch, class Check>
void compare(const char* name, const Setting& setting, Launch launch, Check take_result) {
  const Program source{setting.queue, clpc::Options{}.image("source")};
  const Program other{setting.queue, clpc::Options{}.image(setting.image)};
  for (const Program* program : {&source, &other}) {
    launch(*program).wait();  // PoCL compiles again at the first launch.
    if (!take_result()) {
      throw std::runtime_error{name + (" is wrong from " + program->image())};
    }
  }
  // The two take turns, so that a change in the machine's load affects both.
  std::vector<double> source_times(launches);
  std::vector<double> other_times(launches);
  for (int i = 0; i < launches; ++i) {
    source_times[i] = launch(source).seconds();
    other_times[i] = launch(other).seconds();
  }
  const double from_source = clpc::bench::median(source_times);
  const double from_other = clpc::bench::median(other_times);
  std::printf("%-7s right   source %8.3f ms   %s %8.3f ms   ratio %.2f\n", name, from_source * 1000,
              other.image().c_str(), from_other * 1000, from_other / from_source);
}

/// 0, 1, … 6, 0, 1, …, so that sums of products are exact.
template <class T>
std::vector<T> small_numbers(std::size_t count) {
  std::vector<T> values(count);
  for (std::size_t i = 0; i < count; ++i) {
    values[i] = static_cast<T>(i % 7);
  }
  return values;
}

template <class T>
std::vector<T> take(Buffer<T>& buffer, const Queue& queue) {
  std::vector<T> values = buffer.read(queue);
  buffer = Buffer<T>{queue, std::vector<T>(values.size())};
  return values;
}

void time_matmul(const Setting& setting) {
  const Queue& queue = setting.queue;
  const int side = 512 * setting.scale;
  const auto values = small_numbers<float>(side * side);
  const Buffer<float> a{queue, values};
  const Buffer<float> b{queue, values};
  Buffer<float> c{queue, values.size()};
  compare<kernels::matmul::Program>(
      "matmul", setting,
      [&](const auto& program) {
        return program.multiply(queue, clpc::Range{side, side}, a, b, c, side, side, side);
      },
      [&] {
        const std::vector<float> product = take(c, queue);
        bool right = true;
        for (int place = 0; place < side * side; place += 997) {
          float sum = 0;
          for (int k = 0; k < side; ++k) {
            sum += values[place / side * side + k] * values[k * side + place % side];
          }
          right = right && product[place] == sum;
        }
        return right;
      });
}

void time_square(const Setting& setting) {
  const Queue& queue = setting.queue;
  const std::uint32_t count = setting.scale << 24;
  const auto values = small_numbers<float>(count);
  const Buffer<float> input{queue, values};
  Buffer<float> output{queue, count};
  compare<kernels::square::Program>(
      "square", setting,
      [&](const auto& program) { return program.square(queue, count, input, output, count); },
      [&] {
        return std::equal(values.begin(), values.end(), take(output, queue).begin(),
                          [](float x, float square) { return x * x == square; });
      });
}

void time_reduce(const Setting& setting) {
  const Queue& queue = setting.queue;
  const std::uint32_t count = setting.scale << 23;
  constexpr int groups = 1 << 13;
  constexpr int group_size = 64;
  const auto values = small_numbers<std::uint32_t>(count);
  const Buffer<std::uint32_t> input{queue, values};
  Buffer<std::uint32_t> sums{queue, groups};
  const auto total = [](const auto& all) { return std::accumulate(all.begin(), all.end(), 0U); };
  compare<kernels::reduce::Program>(
      "reduce", setting,
      [&](const auto& program) {
        return program.sum(queue, clpc::Range{groups * group_size}.local(group_size), input, count,
                           clpc::Local<std::uint32_t>{group_size}, sums);
      },
      [&] { return total(take(sums, queue)) == total(values); });
}

void time_blur(const Setting& setting) {
  const Queue& queue = setting.queue;
  const int width = 640 * setting.scale;
  const int height = 480 * setting.scale;
  const clpc::PixelFormat rgba{clpc::Channels::rgba, clpc::ChannelType::unorm8};
  // One column in five is lit, so that each box away from the edges has a fifth of its light.
  std::vector<clpc::uchar4> pixels(width * height, {0, 0, 0, 255});
  for (std::size_t i = 0; i < pixels.size(); i += 5) {
    pixels[i] = {250, 200, 100, 255};
  }
  const clpc::Image2D input{queue, rgba, {width, height}, pixels};
  clpc::Image2D output{queue, rgba, {width, height}};
  const clpc::Sampler sampler{queue, clpc::Coordinates::pixels, clpc::Addressing::clamp_to_edge,
                              clpc::Filter::nearest};
  const kernels::blur::Settings settings{{1.0F, 0.9F, 0.7F}, 2};
  compare<kernels::blur::Program>(
      "blur", setting,
      [&](const auto& program) {
        return program.blur(queue, clpc::Range{width, height}.local(8, 8), input, sampler, settings,
                            output);
      },
      [&] {
        const auto bytes = output.read<std::array<std::uint8_t, 4>>(queue);
        output = clpc::Image2D{queue, rgba, {width, height}, pixels};
        bool right = true;
        for (int i = 0; i < width * height; ++i) {
          const bool at_edge = i % width < 2 || i % width >= width - 2;
          right = right && (at_edge || bytes[i] == std::array<std::uint8_t, 4>{50, 36, 14, 255});
        }
        return right;
      });
}

}  // namespace

int main(int argc, char** argv) try {
  const Queue queue;
  const bool is_gpu = clpc::detail::LiveDevice::of(queue.device().native()).is_gpu();
  const Setting setting{queue, argc > 1 ? argv[1] : "spirv", is_gpu ? 6 : 1};
  std::printf("%s, medians of %d launches\n", queue.device().name().c_str(), launches);
  for (const auto time : {time_matmul, time_square, time_reduce, time_blur}) {
    time(setting);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

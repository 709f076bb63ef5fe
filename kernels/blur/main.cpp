// Usage: blur [PICTURE.ppm]. Blurs and tints a test card, and writes the picture.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>

#include "blur.hpp"

namespace {

using Pixels = std::vector<clpc::uchar4>;
using kernels::blur::Settings;

constexpr int width = 120;
constexpr int height = 72;

Pixels test_card() {
  Pixels pixels;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const std::uint8_t square = (x / 12 + y / 12) % 2 == 0 ? 255 : 0;
      pixels.push_back(
          {square, static_cast<std::uint8_t>(2 * x), static_cast<std::uint8_t>(3 * y), 255});
    }
  }
  return pixels;
}

float expected(const Pixels& input, const Settings& settings, int index, int channel) {
  float sum = 0;
  float count = 0;
  for (int y = index / width - settings.radius; y <= index / width + settings.radius; ++y) {
    for (int x = index % width - settings.radius; x <= index % width + settings.radius; ++x) {
      sum += static_cast<float>(
          input[std::clamp(y, 0, height - 1) * width + std::clamp(x, 0, width - 1)][channel]);
      ++count;
    }
  }
  return sum / count * settings.tint[channel];
}

}  // namespace

int main(int argc, char** argv) try {
  const Pixels card = test_card();
  const Settings settings{{1.0F, 0.9F, 0.7F}, 2};

  const clpc::Queue queue;
  const kernels::blur::Program program{queue};
  const clpc::PixelFormat rgba{clpc::Channels::rgba, clpc::ChannelType::unorm8};
  const clpc::Image2D input{queue, rgba, {width, height}, card};
  clpc::Image2D output{queue, rgba, {width, height}};
  const clpc::Sampler sampler{queue, clpc::Coordinates::pixels, clpc::Addressing::clamp_to_edge,
                              clpc::Filter::nearest};
  program.blur(queue, clpc::Range{width, height}.round_up(), input, sampler, settings, output);
  const Pixels blurred = output.read<clpc::uchar4>(queue);

  const char* path = argc > 1 ? argv[1] : "blur.ppm";
  std::ofstream picture{path, std::ios::binary};
  picture << "P6\n" << width << ' ' << height << "\n255\n";
  bool right = true;
  for (int i = 0; i < width * height; ++i) {
    for (int channel = 0; channel < 3; ++channel) {
      picture.put(static_cast<char>(blurred[i][channel]));
      right = right && std::abs(static_cast<float>(blurred[i][channel]) -
                                expected(card, settings, i, channel)) <= 1.01F;
    }
  }
  if (!picture.flush()) {
    throw std::runtime_error{std::string{"cannot write "} + path};
  }
  std::printf("The picture %s is %s, from %s on %s\n", path, right ? "right" : "WRONG",
              program.image().c_str(), queue.device().name().c_str());
  return right ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

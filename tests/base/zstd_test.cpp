// The runtime's decoder, against libzstd's encoder.
#include <gmock/gmock.h>
#include <zstd.h>

#include <algorithm>
#include <memory>
#include <random>

#include "base/zstd/decompress.hpp"

namespace clpc::test {
namespace {

/// Noise from few or many letters, runs, and copies from near and far. Each seed has its own mix,
/// so that the encoder comes to use every kind of block and table.
std::string compressible(unsigned seed, std::size_t size) {
  std::mt19937 random{seed};
  const auto up_to_power = [&](unsigned power) {
    const unsigned bits = random() % (power + 1);
    return 1 + random() % (1U << bits);
  };
  const std::size_t letters = up_to_power(9);
  const unsigned noise_power = random() % 18;
  const unsigned copy_power = random() % 18;
  std::string bytes;
  while (bytes.size() < size) {
    for (std::size_t left = up_to_power(noise_power); left > 0; --left) {
      bytes += static_cast<char>(random() % letters / up_to_power(seed % 4));
    }
    const std::size_t offset = std::min<std::size_t>(up_to_power(19), bytes.size());
    for (std::size_t left = up_to_power(copy_power); left > 0; --left) {
      bytes += bytes[bytes.size() - offset];
    }
  }
  return bytes.substr(0, size);
}

using ZstdSettings = std::vector<std::pair<ZSTD_cParameter, int>>;

std::string frame_of(const std::string& bytes, const ZstdSettings& settings) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context{ZSTD_createCCtx(),
                                                                     ZSTD_freeCCtx};
  for (const auto& [name, value] : settings) {
    ZSTD_CCtx_setParameter(context.get(), name, value);
  }
  std::string frame(ZSTD_compressBound(bytes.size()), '\0');
  frame.resize(
      ZSTD_compress2(context.get(), frame.data(), frame.size(), bytes.data(), bytes.size()));
  return frame;
}

TEST(Zstd, DecodesWhatLibzstdWrites) {
  constexpr int levels[]{-5, 1, 3, 6, 12, 17};
  for (unsigned seed = 0; seed < 280; ++seed) {
    const std::string bytes = compressible(seed, (std::size_t{seed} << 10) >> (seed % 7 * 2));
    // A small window gives small blocks, which reuse each other's tables.
    const std::string frame = frame_of(bytes, {{ZSTD_c_compressionLevel, levels[seed % 6]},
                                               {ZSTD_c_windowLog, seed % 5 == 0 ? 10 : 0},
                                               {ZSTD_c_contentSizeFlag, seed % 11 != 0},
                                               {ZSTD_c_checksumFlag, seed % 13 == 0}});
    ASSERT_TRUE(base::decompress(frame, bytes.size()) == bytes) << "seed " << seed;
    ASSERT_FALSE(base::decompress(frame, bytes.size() + 1)) << "seed " << seed;
    ASSERT_FALSE(!bytes.empty() && base::decompress(frame, bytes.size() - 1)) << "seed " << seed;
  }
}

TEST(Zstd, DecodesBlocksOfOneByteAndOfTheMostSequences) {
  std::mt19937 random{1};  // NOLINT(bugprone-random-generator-seed)
  std::string words(3'000, '\0');
  std::generate(words.begin(), words.end(), [&] { return static_cast<char>(random()); });
  std::string bytes(300'000, 'a');
  while (bytes.size() < 700'000) {
    bytes += words.substr(random() % 1'000 * 3, 3);
  }
  const std::string frame = frame_of(bytes, {{ZSTD_c_compressionLevel, 17}, {ZSTD_c_minMatch, 3}});
  EXPECT_TRUE(base::decompress(frame, bytes.size()) == bytes);
}

TEST(Zstd, AChangedFrameIsRefusedOrReadAsLibzstdReadsIt) {
  unsigned taken = 0;
  for (unsigned seed = 0; seed < 12; ++seed) {
    const std::string frame = frame_of(compressible(seed, 2'000), {});
    for (std::size_t place = 0; place < frame.size(); ++place) {
      std::string changed = frame;
      changed[place] = static_cast<char>(changed[place] ^ (1 << ((place + seed) % 8)));
      if (const std::optional<std::string> bytes = base::decompress(changed, 2'000)) {
        std::string expected(2'000, '\0');
        ZSTD_decompress(expected.data(), expected.size(), changed.data(), changed.size());
        ASSERT_TRUE(bytes == expected) << "seed " << seed << ", byte " << place;
        ++taken;
      }
    }
  }
  EXPECT_GT(taken, 100);
}

}  // namespace
}  // namespace clpc::test

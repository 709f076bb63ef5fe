#include <random>

#include "base/hash.hpp"
#include "bundle/contents.hpp"
#include "bundle/layout.hpp"
#include "bundle/record.hpp"
#include "support/on_device.hpp"

namespace clpc::test {
namespace {

using bundle::Contents;

class BundleFormat : public CommandTest {
 protected:
  void SetUp() override {
    // The comment makes the source worth compressing.
    write("fill.cl", "//" + std::string(2000, '-') + "\n" + fill_kernel);
    ASSERT_THAT(clpc({"fill.cl", "-o", "fill.clpb", "--local-size", "fill=8x2"}), Succeeds());
    bytes = read("fill.clpb");
  }

  /// Reads every part, and writes them again.
  static std::string rewritten(const std::string& bundle) {
    return write_contents(bundle::read_contents(bundle::Storage::borrowing(bundle)));
  }

  std::string bytes;
};

TEST_F(BundleFormat, SurvivesTheRoundTrip) {
  EXPECT_EQ(rewritten(bytes), bytes);
  const Contents contents = bundle::open_contents(path("fill.clpb"));
  EXPECT_EQ(contents.variants[0].kernels[0].local_sizes,
            (std::vector<bundle::WorkSize>{{8, 2, 1}}));
  EXPECT_EQ(bytes.substr(0, 12), std::string("CLPB\r\n\x1a\n\2\0\0\0", 12));
}

TEST_F(BundleFormat, EveryCutIsAnError) {
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    ASSERT_NE(error_of([&] { rewritten(bytes.substr(0, size)); }), "") << size;
  }
}

TEST_F(BundleFormat, EveryFlippedBitIsAnErrorOrInPadding) {
  for (std::size_t bit = 0; bit < bytes.size() * 8; bit += 3) {
    std::string damaged = bytes;
    damaged[bit / 8] = static_cast<char>(damaged[bit / 8] ^ (1 << bit % 8));
    std::string result = bytes;
    error_of([&] { result = rewritten(damaged); });
    ASSERT_EQ(result, bytes) << bit;
  }
}

TEST_F(BundleFormat, NonsenseWithAValidChecksumStaysInBounds) {
  std::mt19937 random{1};  // NOLINT(bugprone-random-generator-seed): the test must repeat.
  const std::size_t index_size = bundle::read_integer(bytes, bundle::header::index_size, 4);
  int refused = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string forged = bytes;
    forged[bundle::header::size + random() % index_size] = static_cast<char>(random());
    std::string sum;
    bundle::append_integer(sum, base::checksum(forged.substr(bundle::header::size, index_size)), 8);
    forged.replace(bundle::header::index_checksum, 8, sum);
    refused += error_of([&] { rewritten(forged); }).empty() ? 0 : 1;
  }
  EXPECT_GT(refused, 300);
}

TEST_F(BundleFormat, OtherFilesGetAClearMessage) {
  write("text.clpb", fill_kernel);
  EXPECT_THAT(clpc({"inspect", "text.clpb"}),
              FailsWith(2, "'text.clpb': this is not a clpc bundle"));
  bytes[bundle::header::version] = 3;
  EXPECT_THAT(error_of([&] { Bundle(bytes.data(), bytes.size()); }),
              HasSubstr("has format 3, and this clpc reads up to 2"));
}

TEST_F(BundleFormat, GivesTheSameOutputsAsItsSource) {
  for (const std::string extension : {"hpp", "h", "spv"}) {
    ASSERT_THAT(clpc({"fill.cl", "--local-size", "fill=8x2", "-o", "direct." + extension}),
                Succeeds());
    ASSERT_THAT(clpc({"fill.clpb", "-o", "later." + extension}), Succeeds());
    EXPECT_EQ(read("direct." + extension), read("later." + extension)) << extension;
  }
  EXPECT_THAT(clpc({"fill.clpb", "-t", "native", "-o", "x.hpp"}),
              FailsWith(2, "has no image 'native'"));
}

TEST_F(BundleFormat, InspectShowsKernelsImagesAndSizes) {
  const std::string listing = clpc({"inspect", "fill.clpb"}).out;
  EXPECT_THAT(listing, HasSubstr("kernel void fill(global int* out, int value)"));
  EXPECT_THAT(listing, testing::ContainsRegex(
                           "spirv:1.4 +[0-9.]+ (Ki)?B.*spirv:1.0.*source +[0-9.]+ (Ki)?B"));
  EXPECT_THAT(clpc({"inspect", "fill.clpb", "--disassemble", "source"}).out,
              HasSubstr(fill_kernel));
}

}  // namespace
}  // namespace clpc::test

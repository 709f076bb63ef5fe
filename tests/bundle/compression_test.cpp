#include <nlohmann/json.hpp>
#include <random>

#include "base/files.hpp"
#include "base/hash.hpp"
#include "bundle/compressor/compressor.hpp"
#include "bundle/layout.hpp"
#include "bundle/record.hpp"
#include "support/on_device.hpp"

namespace clpc::test {
namespace {

using bundle::Format;

class Compression : public CommandTest {
 protected:
  void SetUp() override {
    write("k.cl", "#define UNUSED " + std::string(100'000, 'x') + "\n" + fill_kernel);
    ASSERT_THAT(clpc({"k.cl", "-o", "small.clpb"}), Succeeds());
    ASSERT_THAT(clpc({"k.cl", "-o", "plain.clpb", "--no-compress"}), Succeeds());
  }

  bundle::Contents open(const std::string& name) const { return bundle::open_contents(path(name)); }
  bundle::Payload source() const { return open("small.clpb").variants[0].images.back().payload; }

  /// The message from reading a payload that has these bytes, and claims to hold `size`.
  static std::string refusal(const std::string& stored, std::uint64_t size) {
    bundle::Payload payload = bundle::Payload::of(stored);
    payload.size = size;
    return error_of([&] { payload.copy(); });
  }
};

TEST_F(Compression, EachFormatConvertsToTheOther) {
  EXPECT_LT(read("small.clpb").size(), 5'000);
  EXPECT_EQ(read("plain.clpb")[bundle::header::version], 1);
  EXPECT_THAT(read("plain.clpb"), HasSubstr(read("k.cl")));
  ASSERT_THAT(clpc({"small.clpb", "-o", "back.clpb", "--no-compress"}), Succeeds());
  EXPECT_TRUE(read("back.clpb") == read("plain.clpb"));
  ASSERT_THAT(clpc({"plain.clpb", "-o", "back.clpb"}), Succeeds());
  EXPECT_TRUE(read("back.clpb") == read("small.clpb"));

  const auto facts = nlohmann::json::parse(clpc({"inspect", "small.clpb", "--json"}).out);
  EXPECT_EQ(facts["format"], 2);
  EXPECT_GT(facts["images"].back()["size"], 100'000);
  EXPECT_LT(facts["images"].back()["stored_size"], 1'000);
}

TEST_F(Compression, TheFirstBundleOfFormat2OpensWhole) {
  const std::string folder = checked_in("tests/bundle/format_2/");
  const bundle::Contents contents = bundle::open_contents(folder + "powers.clpb");
  const std::vector<bundle::Image>& images = contents.variants[0].images;
  ASSERT_EQ(images.size(), 3);
  for (const bundle::Image& image : images) {
    EXPECT_TRUE(image.payload.is_compressed()) << image.name;
    EXPECT_EQ(image.payload.copy().size(), image.payload.size);
  }
  EXPECT_THAT(images[2].payload.copy(), HasSubstr(base::read_file(folder + "powers.cl")));
}

TEST_F(Compression, LeavesAPayloadThatWouldGainLittle) {
  const auto is_compressed = [](std::size_t noise, std::size_t zeros) {
    std::mt19937 random{1};  // NOLINT(bugprone-random-generator-seed)
    std::string bytes(noise + zeros, '\0');
    std::generate_n(bytes.begin(), noise, [&] { return static_cast<char>(random()); });
    return bundle::compressed(bundle::Payload::of(bytes)).is_compressed();
  };
  EXPECT_FALSE(is_compressed(0, 0));
  EXPECT_FALSE(is_compressed(0, 1'000));
  EXPECT_FALSE(is_compressed(7'000, 4'000));
  EXPECT_TRUE(is_compressed(4'000, 7'000));
  EXPECT_TRUE(is_compressed(100'000, 20'000));
}

TEST_F(Compression, AddingToABundleKeepsItsFormat) {
  REQUIRE_DRIVER("oclgrind");
  const Variables oclgrind = Driver::named("oclgrind").alone();
  for (const auto& [input, format] :
       {std::pair{"plain.clpb", Format::plain}, {"small.clpb", Format::compressed}}) {
    ASSERT_THAT(clpc_device({"add", input, "-o", "added.clpb"}, oclgrind), Succeeds());
    EXPECT_EQ(open("added.clpb").format, format);
    ASSERT_THAT(clpc({"merge", "plain.clpb", "added.clpb", "-o", "both.clpb"}), Succeeds());
    EXPECT_TRUE(read("both.clpb") == read("added.clpb"));
  }
  ASSERT_THAT(clpc({"merge", "small.clpb", "-o", "x.clpb", "--no-compress"}), Succeeds());
  EXPECT_TRUE(read("x.clpb") == read("plain.clpb"));
  ASSERT_THAT(clpc_device({"add", "small.clpb", "-o", "x.clpb", "--no-compress"}, oclgrind),
              Succeeds());
  EXPECT_EQ(open("x.clpb").format, Format::plain);
}

TEST_F(Compression, ASizePastTheLimitIsRefusedBeforeMemoryIsTaken) {
  const std::string field =
      bundle::RecordWriter{}.number(bundle::payload_tag::size, source().size).bytes();
  for (const std::uint64_t size : {bundle::max_bundle_size, std::uint64_t{1} << 40, UINT64_MAX}) {
    std::string bytes = read("small.clpb");
    bytes.replace(bytes.find(field), field.size(),
                  bundle::RecordWriter{}.number(bundle::payload_tag::size, size).bytes());
    std::string sum;
    const std::size_t index_size = bundle::read_integer(bytes, bundle::header::index_size, 4);
    bundle::append_integer(sum, base::checksum(bytes.substr(bundle::header::size, index_size)), 8);
    write("forged.clpb", bytes.replace(bundle::header::index_checksum, 8, sum));
    EXPECT_THAT(
        run({"prlimit", "--data=100000000", built("bin/clpc-device"), "load", "forged.clpb"}),
        FailsWith(2, "would decompress to more than the limit of 1 GiB"));
  }
}

TEST_F(Compression, OnlyOneWholeFrameOfTheStatedSizeIsTaken) {
  const bundle::Payload payload = source();
  std::string scratch;
  const std::string frame{payload.view_as_stored(scratch)};
  const std::string early_frame = "\x27\xB5\x2F\xFD" + frame.substr(4);
  const auto is_refused = HasSubstr("cannot be decompressed");
  EXPECT_EQ(refusal(frame, payload.size), "");
  EXPECT_THAT(refusal(frame, payload.size - 1), is_refused);
  EXPECT_THAT(refusal(frame, payload.size + 1), is_refused);
  EXPECT_THAT(refusal(early_frame, payload.size), is_refused);
  EXPECT_THAT(refusal(frame + early_frame, payload.size), is_refused);
  for (std::size_t size = 0; size < frame.size(); ++size) {
    ASSERT_THAT(refusal(frame.substr(0, size), payload.size), is_refused) << size;
  }
}

TEST_F(Compression, TheRuntimeNeedsNoFurtherLibraryAndLeavesAProgramsZstdAlone) {
  REQUIRE_DRIVER("oclgrind");
  ASSERT_THAT(clpc({"small.clpb", "-o", "k.hpp"}), Succeeds());
  write("main.cpp", R"(#include "k.hpp"
    extern "C" std::size_t ZSTD_decompress(void*, std::size_t, const void*, std::size_t) { throw 0; }
    int main() {
      const clpc::Queue queue;
      clpc::Buffer<int> out{queue, 1};
      kernels::k::Program{queue}.fill(queue, 1, out, 42);
      return out.read(queue)[0];
    })");
  ASSERT_THAT(run({"g++", "-std=c++17", public_headers(), "main.cpp", built("runtime/libclpc.a")}),
              SucceedsSilently());
  EXPECT_EQ(run({"./a.out"}, Driver::named("oclgrind").alone()).status, 42);
}

}  // namespace
}  // namespace clpc::test

// Bundles from a later release, which has more kinds of image.
#include "bundle/contents.hpp"
#include "support/drivers.hpp"

namespace clpc::test {
namespace {

class UnknownImages : public CommandTest {
 protected:
  void SetUp() override {
    write("k.cl", fill_kernel);
    ASSERT_THAT(clpc({"k.cl", "-t", "spirv:1.4", "-o", "known.clpb", "--no-compress"}), Succeeds());
    bundle::Contents contents = bundle::open_contents(path("known.clpb"));
    auto& images = contents.variants[0].images;
    images.insert(images.begin() + 1, later_image("between", 5));
    images.insert(images.begin(), later_image("first", 200));
    write("later.clpb", write_contents(contents));
  }

  static bundle::Image later_image(const std::string& name, std::uint8_t kind) {
    bundle::Image image;
    image.name = name;
    image.kind = static_cast<bundle::ImageKind>(kind);
    image.payload = bundle::Payload::of(name + std::string(50'000, '-'));
    return image;
  }
};

TEST_F(UnknownImages, ToolsKeepThemInTheirPlaces) {
  EXPECT_THAT(clpc({"inspect", "later.clpb", "--json"}), SucceedsSilently());
  ASSERT_THAT(clpc({"later.clpb", "-o", "small.clpb"}), SucceedsSilently());
  EXPECT_LT(read("small.clpb").size(), 10'000);
  ASSERT_THAT(
      clpc({"merge", "known.clpb", "small.clpb", "later.clpb", "-o", "back.clpb", "--no-compress"}),
      SucceedsSilently());
  EXPECT_TRUE(read("back.clpb") == read("later.clpb"));
}

TEST_F(UnknownImages, TheRuntimePassesOverThem) {
  REQUIRE_DRIVER("oclgrind");
  Variables oclgrind = Driver::named("oclgrind").alone();
  ASSERT_THAT(clpc_device({"add", "later.clpb", "-o", "added.clpb"}, oclgrind), Succeeds());
  EXPECT_THAT(read("added.clpb"), HasSubstr("between-----"));
  oclgrind["CLPC_LOG"] = "1";
  EXPECT_THAT(clpc_device({"load", "later.clpb"}, oclgrind),
              SucceedsSaying("passed over between: this runtime is older"));
}

}  // namespace
}  // namespace clpc::test

// `clpc replay --verify`, with images that are planted in the place of the right ones.
#include "bundle/contents.hpp"
#include "layer/recording.hpp"

namespace clpc::test {
namespace {

class Verifying : public RecordingTest {
 protected:
  void SetUp() override {
    REQUIRE_DRIVER("intel");
    use("intel");
  }

  /// Records `right`, and gives it the machine code of `planted`.
  void plant(const std::string& right, const std::string& planted) const {
    std::filesystem::remove_all(path("kept"));
    write("k.cl", planted);
    prepare(launches);
    bundle::Contents contents = bundle::open_contents(path(kept(".clpb").at(0)));
    std::filesystem::rename(path("kept"), path("planted"));
    write("k.cl", right);
    prepare(launches);
    const std::string file = kept(".clpb").at(0);
    contents.variants[0].program_digest = std::filesystem::path{file}.stem();
    write(file, bundle::write_contents(contents));
    std::filesystem::remove_all(path("planted"));
  }

  test::Run verify(const Words& command, Words options = {}) const {
    options.insert(options.begin(), {"replay", "kept", "--verify", "--report", "report"});
    return under(options, command);
  }

  nlohmann::json kernel() const { return report()["kernels"].at(0); }

  const Words launches{"run", "k.cl", "-cl-std=CL2.0", "1", "2", "3"};
};

std::string kernel_of(const std::string& type, const std::string& body) {
  return "typedef float real; kernel void k(global " + type +
         "* out) { size_t i = get_global_id(0); " + body + " }";
}

TEST_F(Verifying, AWrongImageIsFound) {
  plant(kernel_of("int", "out[i] = 1;"), kernel_of("int", "out[i] = 1;"));
  const test::Run right = verify(application(launches));
  EXPECT_THAT(right, SucceedsSaying("the same"));
  EXPECT_EQ(kernel()["launches"], 3);
  EXPECT_EQ(kernel()["differing"], 0);

  plant(kernel_of("int", "out[i] = 1;"), kernel_of("int", "out[i] = i == 1 ? 2 : 1;"));
  EXPECT_THAT(verify(application(launches)),
              FailsWith(1, "DIFFERENT in 2: 'out' differs at byte 4"));
  EXPECT_EQ(kernel()["name"], "k");
  EXPECT_EQ(kernel()["differing"], 2);
}

TEST_F(Verifying, FloatsMayDifferByTheTolerance) {
  for (const char* type : {"float", "real"}) {
    plant(kernel_of(type, "out[i] = 1;"), kernel_of(type, "out[i] = 1 + 3 * FLT_EPSILON;"));
    EXPECT_THAT(verify(application(launches)), SucceedsSaying("within 3 ULP"));
    EXPECT_THAT(verify(application(launches), {"--tolerance", "2"}), FailsWith(1, "by 3 ULP"));
  }
  plant(kernel_of("real", "out[i] = as_float(5);"), kernel_of("real", "out[i] = as_float(6);"));
  EXPECT_THAT(verify(application(launches)), FailsWith(1, "DIFFERENT"));
}

TEST_F(Verifying, ASlowImageIsFound) {
  plant(kernel_of("int", "out[i] = 1;"),
        kernel_of("int", "for (volatile int n = 0; n < 30000000; ++n) {} out[i] = 1;"));
  EXPECT_THAT(verify(application(launches)), Succeeds());
  // It does thirty million times the work, which no load on the machine can hide.
  EXPECT_GT(kernel()["time_ratio"], 2);
}

TEST_F(Verifying, TheApplicationSeesOneRunEvenOfWhatCannotBeCompared) {
  const std::string counting =
      "global int count; " + kernel_of("int", "out[i] = i == 0 ? ++count : 0;");
  plant(counting, counting);
  const test::Run counted = verify(application(launches));
  EXPECT_THAT(counted, SucceedsSaying("unrepeatable"));
  EXPECT_EQ(counted.out, "1\n2\n3\n");
  EXPECT_EQ(kernel()["unrepeatable"], 3);

  const std::string printing = kernel_of("int", "out[i] = 1; if (i == 2) printf(\"once\\n\");");
  plant(printing, printing);
  const test::Run result = verify(application(launches));
  EXPECT_THAT(result, SucceedsSaying("not compared: its program may call printf"));
  EXPECT_EQ(result.out, run(application(launches), variables).out);
}

TEST_F(Verifying, ImagesSubBuffersAndLinkedProgramsAreCompared) {
  for (const char* driver : {"intel", "pocl"}) {
    use(driver);
    for (const Words& arguments : {Words{"pictures"}, Words{"link", ""}}) {
      SCOPED_TRACE(driver);
      prepare(arguments);
      const test::Run result = verify(application(arguments));
      EXPECT_THAT(result, SucceedsSaying("the same"));
      EXPECT_EQ(result.out, run(application(arguments), variables).out);
    }
  }
}

TEST_F(Verifying, SoIsAProgramThatUsesLaunchers) {
  const test::Run result = under({"replay", "--verify", "--report", "report"},
                                 {built("kernels/square")}, {{"CLPC_IMAGE", "spirv"}});
  EXPECT_THAT(result, SucceedsSaying("the same"));
  EXPECT_EQ(kernel()["name"], "square");
}

}  // namespace
}  // namespace clpc::test

// What only Oclgrind does with a source image.
#include "support/on_device.hpp"

namespace clpc::test {
namespace {

using OclgrindsFindings = ImageTest;

TEST_P(OclgrindsFindings, QuoteTheUsersLine) {
  write("part.h", "// Two\n// lines.\nvoid put(global int* out) {\n  out[5] = sizeof \"*/\";\n}\n");
  const AnyProgram program = load(
      "#include \"part.h\"\n\nkernel void k(global int* out) {\n  put(out);\n\n  out[7] = 2;\n  "
      "out[0] = __LINE__;\n}\n");
  Buffer<int> out{queue, 1};
  testing::internal::CaptureStderr();
  program.run("k", 1, out).wait();
  const std::string findings = testing::internal::GetCapturedStderr();
  EXPECT_THAT(findings, testing::ContainsRegex("At line 6 [^\n]*test.cl:\n\t +out\\[7\\] = 2;\n"));
  EXPECT_THAT(findings,
              testing::ContainsRegex("At line 4 [^\n]*part.h:\n[^\n]*part.h\\] out\\[5\\]"));
  EXPECT_EQ(out.read(queue)[0], 7);
}

ON_IMAGES(OclgrindsFindings, Driver::current().name == "oclgrind" ? "source" : "none");

}  // namespace
}  // namespace clpc::test

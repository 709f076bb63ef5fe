// The part of the C interface that lists a bundle, which needs no driver.
#include "runtime/opencl/api.hpp"

// After api.hpp, which sets the OpenCL version.
#include "clpc/clpc.h"
#include "support/workspace.hpp"

namespace clpc::test {
namespace {

class CBundles : public CommandTest {};

TEST_F(CBundles, ListVariantsKernelsAndSignatures) {
  write("k.cl",
        "kernel void first() {}\n"
        "kernel void scale(T a, global const float4* x, write_only image2d_t out) {}\n");
  ASSERT_THAT(clpc({"k.cl", "--variant", "T=float,long", "-o", "k.clpb"}), Succeeds());
  std::string bytes = read("k.clpb");
  cl_int status = 1;
  EXPECT_EQ(clpc_bundle_open(bytes.data(), bytes.size() / 2, &status), nullptr);
  EXPECT_NE(status, CL_SUCCESS);
  clpc_bundle* bundle = clpc_bundle_open(bytes.data(), bytes.size(), &status);
  ASSERT_EQ(status, CL_SUCCESS);
  bytes.assign(bytes.size(), '\0');

  EXPECT_EQ(clpc_variant_count(bundle), 2);
  EXPECT_STREQ(clpc_variant_name(bundle, 1), "T=long");
  EXPECT_EQ(clpc_kernel_count(bundle, 1), 2);
  std::size_t index = 0;
  ASSERT_EQ(clpc_find_kernel(bundle, 1, "scale", &index), CL_SUCCESS);
  const clpc_signature* scale = clpc_kernel_signature(bundle, 1, index);
  EXPECT_THAT(scale->declaration, testing::StartsWith("kernel void scale("));
  ASSERT_EQ(scale->parameter_count, 3);
  const auto fields = [&](int place) {
    const clpc_parameter& each = scale->parameters[place];
    return std::tuple{std::string{each.name}, each.kind, std::string{each.type}, each.size};
  };
  EXPECT_THAT(fields(0), testing::FieldsAre("a", CLPC_PARAMETER_VALUE, "long", 8));
  EXPECT_THAT(fields(1), testing::FieldsAre("x", CLPC_PARAMETER_GLOBAL, "float4", 16));
  EXPECT_THAT(fields(2), testing::FieldsAre("out", CLPC_PARAMETER_IMAGE, "image2d", 0));
  EXPECT_EQ(scale->parameters[1].access, CL_MEM_READ_ONLY);
  EXPECT_EQ(scale->parameters[2].access, CL_MEM_WRITE_ONLY);

  EXPECT_EQ(clpc_find_kernel(bundle, 0, "last", &index), CL_INVALID_KERNEL_NAME);
  EXPECT_EQ(clpc_kernel_signature(bundle, 2, 0), nullptr);
  EXPECT_STREQ(clpc_last_error(), "the bundle has no variant 2");
  clpc_bundle_release(bundle);
}

}  // namespace
}  // namespace clpc::test

// AMD's code objects, as the library judges them through which ROCm's driver reads binaries.
#include <filesystem>

#include "support/workspace.hpp"

namespace clpc::test {
namespace {

class AmdsOwnLibrary : public CommandTest, public testing::WithParamInterface<std::string> {};

TEST_P(AmdsOwnLibrary, ReadsTheSameKernelsAsInItsOwnBuildOfTheSource) {
  const std::string judge = built("tests/compiler/gpu/ask_comgr");
  if (!std::filesystem::exists(judge)) {
    GTEST_SKIP() << "SKIPPED: rocm-comgr is missing: run scripts/install-test-drivers";
  }
  write("k.cl", R"(
typedef struct { char a; float4 b; } Pair;
__attribute__((reqd_work_group_size(8, 4, 1)))
kernel void mixed(global float* out, constant int* table, local float4* scratch, Pair pair, short3 v,
                  read_only image2d_t picture, sampler_t sampler) {
  local float shared[32];
  shared[get_local_id(0)] = scratch[0].x = pair.b.y + v.z;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = shared[table[1]] + read_imagef(picture, sampler, (int2)0).x;
}
kernel void plain(global const char* from, char step, global long* to) { *to = *from + step; })");
  ASSERT_THAT(clpc({"k.cl", "-t", "amd:" + GetParam(), "-o", "k.hsaco"}), Succeeds());
  const std::string isa = "amdgcn-amd-amdhsa--" + GetParam();
  const test::Run own = run({judge, "k.cl", isa});
  ASSERT_THAT(own, Succeeds());
  EXPECT_THAT(own.out,
              testing::AllOf(testing::StartsWith(isa + "\nmixed "), HasSubstr(" sampler ")));
  EXPECT_EQ(run({judge, "k.hsaco"}).out, own.out);
}

INSTANTIATE_TEST_SUITE_P(, AmdsOwnLibrary, testing::Values("gfx906:xnack-", "gfx90a", "gfx1030"));

}  // namespace
}  // namespace clpc::test

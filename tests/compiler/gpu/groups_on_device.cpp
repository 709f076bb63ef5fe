// Intel's CPU runtime has these functions itself, and so shows that the kernels ask the right
// thing.
#include "compiler/gpu/gpu_kernels.hpp"

namespace clpc::test {
namespace {

using Groups = ImageTest;
ON_IMAGES(Groups, with_extensions());

TEST_P(Groups, EveryFunctionGivesWhatALoopGives) {
  const AnyProgram program = load(
      gpu_kernel("groups.cl"),
      {"-cl-std=CL3.1",
       "-cl-ext=+__opencl_c_work_group_collective_functions,+cl_khr_fp16,+cl_intel_subgroups"});
  using Size = std::array<std::size_t, 3>;
  for (const auto& [x, y, z] : {Size{1, 1, 1}, {33, 1, 1}, {256, 1, 1}, {7, 5, 3}, {16, 4, 2}}) {
    for (const char* kernel : {"work_groups", "sub_groups", "sub_groups_of_eight"}) {
      EXPECT_THAT(
          wrong_lines(program, queue, kernel, Range{3 * x, y, z}.local(x, y, z), 3 * x * y * z),
          testing::IsEmpty())
          << kernel << " in groups of " << x << 'x' << y << 'x' << z;
    }
  }
}

TEST_P(Groups, ShufflesAndDotProductsThatAmdsImagesHaveToo) {
  const AnyProgram program = load(gpu_kernel("shuffles.cl"), {"-cl-std=CL3.1"});
  EXPECT_THAT(wrong_lines(program, queue, "shuffles", Range{128}.local(64), 128),
              testing::IsEmpty());
}

}  // namespace
}  // namespace clpc::test

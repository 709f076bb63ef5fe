// Headers that were generated for bundles of format 1 still work with the runtime.
#include "support/drivers.hpp"

namespace clpc::test {
namespace {

class ReleasedHeaders : public CommandTest {
 protected:
  void expect_to_run(const std::string& compiler, const std::string& file) const {
    REQUIRE_DRIVER("intel");
    ASSERT_THAT(run({compiler, "-Wall", "-Wextra", "-Werror", public_headers(), "-I",
                     checked_in("tests/bundle/format_1"), "-c", file, "-o", "main.o"}),
                SucceedsSilently());
    ASSERT_THAT(run({"g++", "main.o", built("runtime/libclpc.a"), "-static-libstdc++", "-lOpenCL",
                     "-o", "main"}),
                Succeeds());
    for (const std::string image : {"spirv:1.0", "spirv:1.4", "source"}) {
      Variables variables = Driver::named("intel").alone();
      variables["CLPC_IMAGE"] = image;
      EXPECT_EQ(run({"./main"}, variables).out, image + " 103 113");
    }
  }
};

TEST_F(ReleasedHeaders, RunFromCpp) {
  write("main.cpp", R"(
    #include <cstdio>
    #include "shift.hpp"
    int main() {
      clpc::Queue queue;
      const kernels::shift::Program program{queue};
      clpc::Buffer<int> values{queue, std::vector{1, 2}}, weights{queue, std::vector{10}};
      kernels::shift::Step step{};
      step.sign = -1;
      step.by[1] = 7;
      program.shift(queue, 2, values, weights, clpc::Local<int>{2}, step, 100).wait();
      const std::vector<int> result = values.read(queue);
      std::printf("%s %d %d", program.image().c_str(), result[0], result[1]);
    })");
  expect_to_run("g++", "main.cpp");
}

TEST_F(ReleasedHeaders, RunFromC) {
  write("main.c", R"(
    #define CL_TARGET_OPENCL_VERSION 120
    #include <stdio.h>
    #include "shift.h"
    int main(void) {
      int values[] = {1, 2}, weight = 10;
      cl_device_id device = clpc_select_device("", NULL);
      cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
      cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
      cl_mem out = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
      cl_mem in = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof weight, &weight, NULL);
      kernels_shift_Program* program = kernels_shift_create(context, device, NULL, NULL);
      const clpc_range range = {.dimensions = 1, .global = {2}};
      const kernels_shift_Step step = {.sign = -1, .by = {{0, 7}}};
      kernels_shift_shift(program, queue, range, out, in, 2, &step, 100, NULL);
      clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);
      printf("%s %d %d", clpc_program_image(kernels_shift_program(program)), values[0], values[1]);
    })");
  expect_to_run("gcc", "main.c");
}

}  // namespace
}  // namespace clpc::test

// Existing projects' kernels, options and ways of loading give the right values.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "support/on_device.hpp"

namespace clpc::test {
namespace {

using detail::Handle;
using testing::ElementsAre;

class Ported : public ImageTest {};
ON_IMAGES(Ported, "");

TEST_P(Ported, AReadOnlyBufferIsRefusedOnlyWhereItIsWritten) {
  int value = 20;
  const auto fixed = Handle<cl_mem>::adopt(clCreateBuffer(
      queue.context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, sizeof value, &value, nullptr));
  const Buffer<int> out{queue, 1};
  const AnyProgram program = load("kernel void k(global int* in, global int* o) { *o = *in + 1; }");
  program.run("k", 1, Global<int>{fixed.get()}, out);
  EXPECT_THAT(out.read(queue), ElementsAre(21));
  EXPECT_THAT(error_of([&] { program.run("k", 1, out, Global<int>{fixed.get()}); }),
              HasSubstr("'o': it is CL_MEM_READ_ONLY"));
}

TEST_P(Ported, VendorsOptionsDoNotDisturbOtherDrivers) {
  EXPECT_THAT(results("kernel void k(global int* out) { *out = 7; }", 1,
                      {"-cl-nv-verbose", "-cl-nv-maxrregcount=64", "-cl-intel-256-GRF-per-thread",
                       "-cl-no-subgroup-ifp"}),
              ElementsAre(7));
}

TEST_P(Ported, ConcatenatedFilesShareMacrosAndTypes) {
  write("shared.cl", "#define N 6\ntypedef int Word;\nstatic Word twice(Word x) { return 2 * x; }");
  EXPECT_THAT(results("kernel void k(global Word* out) { *out = twice(N); }", 1,
                      {"--concatenate", "shared.cl"}),
              ElementsAre(12));
}

class WithoutLaunchers : public DeviceTest {};

TEST_F(WithoutLaunchers, ADefinitionMayChangeASignature) {
  const Bundle bundle =
      compile("kernel void fill(global T* p, T v) { p[get_global_id(0)] = v; }", {"-DT=float"});
  const Options as_short = Options{}.define("T", "short");
  const auto program =
      Handle<cl_program>::adopt(clpc::load(bundle, queue.context(), queue.device(), as_short));
  const auto kernel = Handle<cl_kernel>::adopt(clCreateKernel(program.get(), "fill", nullptr));
  const Buffer<short> out{queue, 2};
  cl_mem memory = out.native();
  const short value = -3;
  const std::size_t size = 2;
  clSetKernelArg(kernel.get(), 0, sizeof(cl_mem), static_cast<const void*>(&memory));
  clSetKernelArg(kernel.get(), 1, sizeof value, &value);
  clEnqueueNDRangeKernel(queue.native(), kernel.get(), 1, nullptr, &size, nullptr, 0, nullptr,
                         nullptr);
  EXPECT_THAT(out.read(queue), ElementsAre(-3, -3));
  EXPECT_THAT(error_of([&] { AnyProgram(bundle, queue, as_short); }),
              HasSubstr("or a definition changes it"));
}

}  // namespace
}  // namespace clpc::test

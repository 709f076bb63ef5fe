// clpc-offline, called as Khronos' conformance suite calls it. The driver gets its output bare.
#include "base/text.hpp"
#include "runtime/opencl/live_device.hpp"
#include "support/on_device.hpp"

namespace clpc::test {
namespace {

class OfflineCompiler : public DeviceTest {
 protected:
  /// What the kernel writes.
  int compile_and_run(const std::string& mode) const {
    const devices::Description& device = detail::LiveDevice::of(queue.device().native());
    std::string languages;
    for (const std::string& version : device.spirv_versions) {
      languages += "SPIR-V_" + version + " ";
    }
    write("info", "# A comment\nCL_DEVICE_ADDRESS_BITS=64\nCL_DEVICE_EXTENSIONS=\"" +
                      base::join(device.extensions, " ") + "\"\nCL_DEVICE_IL_VERSION=\"" +
                      languages + "\"\nCL_DEVICE_VERSION=\"" + device.version +
                      "\"\nCL_DEVICE_IMAGE_SUPPORT=1\nCL_DEVICE_NAME=\"" + device.name + "\"\n");
    write("k.cl", R"(kernel void k(global int* out) {
        *out = VALUE + __OPENCL_C_VERSION__;
        #if !defined(cl_khr_fp64) || !defined(__IMAGE_SUPPORT__)
        *out = 0;
        #elif defined(__SPIRV__) && defined(cl_amd_media_ops)
        *out = 0;
        #endif
        })");
    EXPECT_THAT(run({built("bin/clpc-offline"), "--mode=" + mode, "--source=k.cl", "--output=k",
                     "--cl-device-info=info", "--", "-DVALUE=3", "-cl-std=CL1.2"}),
                Succeeds());
    const std::string bytes = read("k");
    const std::size_t size = bytes.size();
    const auto* start = reinterpret_cast<const unsigned char*>(bytes.data());
    cl_device_id id = queue.device().native();
    const auto program = detail::Handle<cl_program>::adopt(
        mode == "binary"
            ? clCreateProgramWithBinary(queue.context(), 1, &id, &size, &start, nullptr, nullptr)
            : clCreateProgramWithIL(queue.context(), start, size, nullptr));
    EXPECT_EQ(clBuildProgram(program.get(), 1, &id, "", nullptr, nullptr), CL_SUCCESS);
    const auto kernel =
        detail::Handle<cl_kernel>::adopt(clCreateKernel(program.get(), "k", nullptr));
    const Buffer<int> out{queue, std::vector<int>{-1}};
    cl_mem memory = out.native();
    const std::size_t one = 1;
    clSetKernelArg(kernel.get(), 0, sizeof(cl_mem), static_cast<const void*>(&memory));
    clEnqueueNDRangeKernel(queue.native(), kernel.get(), 1, nullptr, &one, nullptr, 0, nullptr,
                           nullptr);
    return out.read(queue)[0];
  }
};

TEST_F(OfflineCompiler, GivesWhatTheDriverLoadsInEachModeThatItHas) {
  EXPECT_EQ(compile_and_run("binary"), 123);
  if (Driver::current().takes_spirv) {
    EXPECT_EQ(compile_and_run("spir-v"), 123);
  }
}

}  // namespace
}  // namespace clpc::test

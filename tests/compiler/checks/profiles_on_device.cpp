// A shipped profile refuses what its driver refuses, and nothing else.
#include "runtime/opencl/api.hpp"
#include "support/on_device.hpp"

namespace clpc::test {
namespace {

class ProfileOfDriver : public DeviceTest {
 protected:
  bool driver_builds(const std::string& source) const {
    const char* text = source.c_str();
    const auto program = detail::Handle<cl_program>::adopt(
        clCreateProgramWithSource(queue.context(), 1, &text, nullptr, nullptr));
    return clBuildProgram(program.get(), 0, nullptr, "-cl-std=CL1.2", nullptr, nullptr) ==
           CL_SUCCESS;
  }
};

TEST_F(ProfileOfDriver, AgreesWithItOnWhatCompilersDispute) {
  const std::string driver = Driver::current().name;
  Words bodies{"o[0] = 0 < o[1] < n;",
               "global uint* p = f; *p = 1;",
               "global uint* p = o; *p = 1;",
               "long a = o; o[0] = a;",
               "int* p = o; *p = 1;",
               "int4 a = n; *f = ((float4)a).x;",
               "double d = *f; *f = sqrt(d);",
               "asm volatile(\"\");",
               "if (n) { local int a[4]; a[0] = n; }"};
  // The profile is of PoCL 3.1.
  if (driver != "pocl7") {
    bodies.emplace_back("const a = n; *o = a;");
  }
  // Oclgrind builds these, but cannot run them.
  if (driver != "oclgrind") {
    bodies.insert(bodies.end(), {"half h = *f; *f = h * h;", "half4 h = *f; *f = fabs(h).x;"});
  }
  const std::string profile = driver == "intel" ? "intel-cpu" : driver == "pocl7" ? "pocl" : driver;
  for (const std::string& body : bodies) {
    write("k.cl",
          "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
          "kernel void k(global int* o, global float* f, int n) { " +
              body + " }\n");
    const test::Run checked = clpc({"check", "k.cl", "--profile", profile});
    EXPECT_EQ(checked.status == 0, driver_builds(read("k.cl"))) << body << "\n" << checked.err;
  }
}

}  // namespace
}  // namespace clpc::test

// What clpc reads from a program's signatures, and what it says when they are unsafe.
#include <nlohmann/json.hpp>

#include "support/drivers.hpp"

namespace clpc::test {
namespace {

using nlohmann::json;

class Interface : public CommandTest {
 protected:
  test::Run build(const std::string& source, Words options = {}) const {
    write("k.cl", source);
    options.insert(options.end(), {"k.cl", "-o", "k.clpb"});
    return clpc(options);
  }

  json inspected() const { return json::parse(clpc({"inspect", "k.clpb", "--json"}).out); }

  std::string optional_kernels() const {
    std::string names;
    const json bundle = inspected();
    for (const json& kernel : bundle["kernels"]) {
      names += kernel["optional"] ? kernel["name"].get<std::string>() + " " : "";
    }
    return names;
  }
};

constexpr const char* half_or_float =
    "#ifdef cl_khr_fp16\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\ntypedef half real;\n"
    "#else\ntypedef float real;\n#endif\nkernel void scale(int n, global real* values) {}";

TEST_F(Interface, JsonHasTheWholeOfIt) {
  ASSERT_THAT(
      build("typedef struct { float3 at; uint id; } P;\n__attribute__((reqd_work_group_size(8, 4, "
            "1)))\n"
            "kernel void k(global const P* restrict p, local int* t, write_only image2d_t i) {}"),
      SucceedsSilently());
  const json bundle = inspected();
  const json& kernel = bundle["kernels"][0];
  EXPECT_EQ(kernel["declaration"],
            "kernel void k(global const P* restrict p, local int* t, write_only image2d_t i)");
  EXPECT_EQ(kernel["reqd_work_group_size"], json({8, 4, 1}));
  EXPECT_EQ(kernel["parameters"][0]["access"], "read_only");
  EXPECT_EQ(kernel["parameters"][1]["kind"], "local");
  EXPECT_EQ(kernel["parameters"][2]["type_name"], "image2d");
  const json& type = bundle["types"][kernel["parameters"][0]["type"].get<std::size_t>()];
  EXPECT_EQ(type["size"], 32);
  EXPECT_EQ(type["fields"][1]["offset"], 16);
}

TEST_F(Interface, TargetsThatDisagreeAreAnErrorThatNamesTheParameter) {
  EXPECT_THAT(
      build(half_or_float, {"-t", "spirv,native"}),
      FailsWith(
          1,
          "k.cl:7:13: error: parameter 'values' of kernel 'scale' is global half* for spirv:1.4, "
          "but global float* for native"));
  EXPECT_THAT(build("struct S { char c; size_t n; }; kernel void k(global struct S* s) {}",
                    {"-t", "spirv,spirv32"}),
              FailsWith(1,
                        "member 'n' of parameter 's' of kernel 'k' is ulong for spirv:1.4, but "
                        "uint for spirv32:1.4"));
  EXPECT_THAT(files(), testing::ElementsAre("k.cl"));
}

TEST_F(Interface, NativeAloneFollowsItsDevice) {
  ASSERT_THAT(build(half_or_float, {"-t", "native"}), Succeeds());
  EXPECT_EQ(inspected()["kernels"][0]["parameters"][1]["type_name"], "float");
}

TEST_F(Interface, DeviceThatTakesAnotherBranchDoesNotLoad) {
  EXPECT_THAT(
      build(half_or_float),
      SucceedsSaying("warning: parameter 'values' of kernel 'scale' is global half* in the "
                     "launcher, but global float* on a device where !defined(cl_khr_fp16)"));
  EXPECT_THAT(clpc_device({"load", "k.clpb"}),
              FailsWith(1, "parameter 'values' of kernel 'scale' has another type on this device"));
  EXPECT_THAT(build(half_or_float, {"-Werror"}), FailsWith(1, "error: parameter 'values'"));
  ASSERT_THAT(build(half_or_float, {"-cl-ext=-cl_khr_fp16"}), Succeeds());
  EXPECT_THAT(clpc_device({"load", "k.clpb"}), Succeeds());
}

TEST_F(Interface, KernelsUnderAnyConditionOnTheDeviceAreOptional) {
  ASSERT_THAT(build(R"(kernel void always(void) {}
    #define HAS_HALF cl_khr_fp16
    #if HAS_HALF
    typedef struct { int n; } Only;
    kernel void indirect(Only only) {}
    kernel void both(void) {}
    #else
    kernel void both(void) {}
    #ifdef __AMDGCN__
    kernel void nested(void) {}
    #endif
    #endif
    #if defined(cl_khr_fp64) || defined(cl_amd_fp64)
    kernel void either(double x) {}
    #endif
    #if __OPENCL_VERSION__ < 200
    kernel void old(void) {}
    #endif
    #ifdef USERS_OWN
    kernel void never(void) {}
    #endif)"),
              SucceedsSilently());
  EXPECT_EQ(optional_kernels(), "either indirect nested old ");
  EXPECT_EQ(json::parse(clpc_device({"load", "k.clpb", "--json"}).out)["kernels"],
            json({"always", "both", "either"}));
  REQUIRE_DRIVER("oclgrind");
  EXPECT_EQ(json::parse(clpc_device({"load", "k.clpb", "--json"}, Driver::named("oclgrind").alone())
                            .out)["kernels"],
            json({"always", "both", "either", "indirect", "old"}));
}

TEST_F(Interface, UnportableSharedDataIsReportedWhereItIs) {
  const char* source =
      "struct S {\n  bool flag;\n  size_t count;\n  global int* next;\n};\n"
      "kernel void k(global struct S* s, global ptrdiff_t* d) {}";
  const test::Run result = build(source);
  for (const char* message :
       {"k.cl:2:8: warning: 'flag' shares bool", "k.cl:3:10: warning: 'count' shares size_t",
        "k.cl:4:15: warning: 'next' shares a pointer",
        "k.cl:6:53: warning: 'd' shares ptrdiff_t"}) {
    EXPECT_THAT(result, SucceedsSaying(message));
  }
  EXPECT_THAT(clpc_device({"load", "k.clpb"}), Succeeds());
  EXPECT_THAT(build(source, {"-Werror"}), FailsWith(1, "error: 'flag' shares bool"));
  EXPECT_THAT(build(source, {"-w"}), SucceedsSilently());
  EXPECT_THAT(build("kernel void k(bool b) {}"), FailsWith(1, "k.cl:1:20: error"));
  EXPECT_THAT(build("kernel void k(global long long* p) {}"),
              FailsWith(1, "'p' cannot share the type 'long long'"));
}

}  // namespace
}  // namespace clpc::test

#include <set>

#include "base/files.hpp"
#include "base/text.hpp"
#include "compiler/checks/checking.hpp"
#include "compiler/checks/pairs.hpp"
#include "support/drivers.hpp"

namespace clpc::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::IsEmpty;

using Checks = CheckTest;

TEST_F(Checks, EachKernelTripsItsCheckAndItsMendedFormTripsNone) {
  for (const KernelPair& each : kernel_pairs) {
    SCOPED_TRACE(each.source);
    const json found = report(with_side(each.source, true),
                              base::split(with_side(each.options, true)))["findings"];
    EXPECT_EQ(found.size(), 1U) << found.dump(2);
    for (const json& finding : found) {
      EXPECT_EQ(finding["severity"].get<std::string>() + " " + finding["name"].get<std::string>(),
                each.finding);
      EXPECT_THAT(finding["message"].get<std::string>(), HasSubstr(each.message));
    }
    EXPECT_THAT(
        findings(with_side(each.source, false), base::split(with_side(each.options, false))),
        IsEmpty());
  }
}

TEST_F(Checks, EveryCheckHasAPairAndIsInTheManual) {
  write("k.cl", fill_kernel);
  const json log = json::parse(clpc({"check", "k.cl", "--format", "sarif"}).out);
  std::set<std::string> listed;
  for (const json& rule : log["runs"][0]["tool"]["driver"]["rules"]) {
    const std::string name = rule["id"];
    const std::string level = rule["defaultConfiguration"]["level"];
    listed.insert(level + " " + name);
    EXPECT_THAT(base::read_file(checked_in("docs/checks.md")),
                HasSubstr("| `" + name + "` | " + level + " |"));
  }
  std::set<std::string> tested;
  for (const KernelPair& each : kernel_pairs) {
    tested.insert(each.finding);
  }
  EXPECT_EQ(listed, tested);
}

TEST_F(Checks, OclgrindAgreesOnEveryBarrier) {
  REQUIRE_DRIVER("oclgrind");
  write("k.sim", "k.cl\nk\n8 1 1\n4 1 1\n<size=32 range=0:1:7>\n<size=4 fill=6>\n");
  for (const BarrierPair& each : barrier_pairs) {
    for (const bool diverges : {true, false}) {
      SCOPED_TRACE(each.name + std::string{diverges ? "" : ", mended"});
      const std::string source =
          with_side("#define WAIT barrier(CLK_LOCAL_MEM_FENCE)\n" + std::string{each.helpers} +
                        "\nkernel void k(global int* o, int n) {\n"
                        "int lid = get_local_id(0), gid = get_global_id(0);\n" +
                        each.body + "}\n",
                    diverges);
      const Words found = findings(source);
      EXPECT_EQ(found, Words(diverges ? std::max<std::size_t>(found.size(), 1) : 0,
                             "warning divergent-barrier"));
      // Unoptimised, or the compiler may join the barriers of two branches.
      const test::Run simulation =
          run({"oclgrind-kernel", "--build-options", "-cl-opt-disable", "k.sim"});
      ASSERT_THAT(simulation, Succeeds());
      EXPECT_EQ(base::contains(simulation.err, "divergence detected"), diverges) << simulation;
      EXPECT_TRUE(diverges || simulation.err.empty()) << simulation;
    }
  }
}

TEST_F(Checks, AdrenoTakesItsOwnExtension) {
  const std::string source =
      "#pragma OPENCL EXTENSION cl_qcom_reqd_sub_group_size : enable\n"
      "__attribute__((qcom_reqd_sub_group_size(\"half\"))) kernel void k() {}";
  EXPECT_THAT(findings(source, {"--profile", "adreno"}), IsEmpty());
  EXPECT_THAT(findings(source, {"--profile", "mali"}),
              ElementsAre("warning ignored-pragmas", "warning unknown-attributes"));
}

TEST_F(Checks, ARequiredSizeMakesSomeConditionsUniform) {
  const std::string source = R"(
    __attribute__((reqd_work_group_size(`128, 2`64, 1`, 1))) kernel void k() {
      if (get_local_id(1) == 0) barrier(CLK_LOCAL_MEM_FENCE);
      if (get_local_id(0) < 64) barrier(CLK_LOCAL_MEM_FENCE);
      if (get_global_id(0) >> 6) barrier(CLK_LOCAL_MEM_FENCE);
    })";
  EXPECT_EQ(findings(with_side(source, true)), Words(3, "warning divergent-barrier"));
  EXPECT_THAT(findings(with_side(source, false)), IsEmpty());
}

TEST_F(Checks, AMissingFeatureNeitherHidesOtherFindingsNorMakesAny) {
  const std::string source = R"(
    typedef double real;
    inline real half_of(real x) { double2 v = x; return v.x / 2; }
    kernel void k(global float4* o) { o[0] *= (float)half_of(o[1].x) `+ typo``; })";
  EXPECT_THAT(findings(with_side(source, false), {"--profile", "opencl-1.2"}),
              ElementsAre("error missing-fp64", "warning plain-inline", "error missing-fp64"));
  EXPECT_THAT(findings(with_side(source, true), {"--profile", "opencl-1.2"}),
              testing::Contains("error compile-error").Times(1));
}

TEST_F(Checks, LinkedFilesAreOneProgram) {
  write("b.cl", R"(
    constant char table[70000] = {1};
    int back(int);
    static int own(int x) { return table[x]; }
    int other(int x) { barrier(CLK_LOCAL_MEM_FENCE); return back(own(x)); })");
  const std::string source = R"(
    int other(int);
    static int own(int x) { return x ? other(x - 1) : 0; }
    int back(int x) { return own(x); }
    kernel void k(global int* o) { *o = own(get_local_id(0)); })";
  EXPECT_THAT(findings(source, {"b.cl"}),
              ElementsAre("error undefined-function", "error undefined-function"));
  EXPECT_THAT(findings(source, {"b.cl", "--name", "both"}),
              testing::UnorderedElementsAre("error recursion", "error constant-memory",
                                            "warning divergent-barrier"));
  EXPECT_THAT(findings("int other(int x) { return x; } int back(int x) { return x; }",
                       {"b.cl", "--name", "both"}),
              ElementsAre("error compile-error"));
}

TEST_F(Checks, EveryDeviceHasFencesThatAcquireAndRelease) {
  EXPECT_THAT(findings("kernel void k(void) { atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, "
                       "memory_order_acq_rel, memory_scope_work_group); }",
                       {"-cl-std=CL3.0", "--profile", "opencl-3.0"}),
              testing::IsEmpty());
}

TEST_F(Checks, TheSamplesAreClean) {
  for (const std::string name : {"blur", "hello", "matmul", "reduce", "square"}) {
    EXPECT_THAT(clpc({"check", checked_in("kernels/" + name + "/" + name + ".cl"), "--profile",
                      "desktop,nvidia,amd,intel-gpu"}),
                SucceedsSilently());
  }
}

}  // namespace
}  // namespace clpc::test

// What the speed of NVIDIA's code depends on, as far as its PTX shows it.
#include "compiler/gpu/gpu_kernels.hpp"
#include "devices/tools/ptxas.hpp"
#include "support/drivers.hpp"

namespace clpc::test {
namespace {

class NvidiaCode : public CommandTest {
 protected:
  std::string ptx_of(const std::string& source, const std::string& architecture = "sm_90",
                     const Variables& variables = without_cuda) const {
    write("k.cl", source);
    EXPECT_THAT(clpc({"k.cl", "-w", "-t", "nvidia:" + architecture, "-o", "k.ptx"}, variables),
                Succeeds());
    return read("k.ptx");
  }

  const std::string elect = R"(kernel void k(global int* out) {
    asm("{ .reg .pred p; elect.sync _|p, 0xffffffff; selp.b32 %0, 1, 0, p; }" : "=r"(*out));
  })";
};

TEST_F(NvidiaCode, LargeStructsAreCopiedInWordsAndOnlyOnce) {
  for (const std::string count : {"65", "5000"}) {
    const std::string ptx = ptx_of("typedef struct { int all[" + count + R"(]; } Large;
      void make(Large* result, int at) { Large own = {0}; own.all[at] = 1; *result = own; }
      kernel void k(global Large* out, int at) { Large made; make(&made, at); *out = made; })");
    EXPECT_THAT(ptx, HasSubstr("st.global.b32"));
    EXPECT_THAT(ptx, Not(testing::ContainsRegex("(ld|st)[.a-z]*[.][bu]8")));
    EXPECT_TRUE(count != "65" || ptx.find("__local_depot0[260]") != std::string::npos) << ptx;
  }
}

TEST_F(NvidiaCode, ArraysStayInRegistersThroughCallsAndLongLoops) {
  const std::string ptx = ptx_of(R"(
    void mix(uint* state, global const uint* in, uint step) {
      for (int i = 0; i < 64; ++i) {
        state[i] = rotate(state[i] + in[i * step % 1021], 7u) ^ in[(i + step) * step % 509];
      }
    }
    kernel void k(global uint* out, global const uint* in, uint step) {
      uint state[64] = {0};
      mix(state, in, step);
      mix(state, in, step + 1);
      for (int i = 0; i < 64; ++i) { out[i] = state[i]; }
    })");
  EXPECT_THAT(ptx, AllOf(HasSubstr("st.global"), Not(HasSubstr("call")), Not(HasSubstr(".local"))));
}

TEST_F(NvidiaCode, PrivateVariablesAreNotReachedThroughGenericAddresses) {
  EXPECT_THAT(ptx_of(gpu_kernel("sort_four.cl")),
              AllOf(HasSubstr("ld.local"), Not(testing::ContainsRegex("\t(ld|st)[.][bv][0-9]"))));
}

TEST_F(NvidiaCode, ATableIsReadFromGlobalMemoryWhereWorkItemsDiffer) {
  const std::string table = "constant int primes[] = {2, 3, 5, 7, 11, 13, 17, 19};\n";
  EXPECT_THAT(ptx_of(table + "kernel void k(global int* x, int i) { *x = primes[i]; }"),
              AllOf(HasSubstr("ld.const"), Not(HasSubstr("ld.global"))));
  EXPECT_THAT(ptx_of(table + "kernel void k(global int* x) { *x = primes[get_local_id(0)]; }"),
              AllOf(HasSubstr("ld.global.nc"), Not(HasSubstr(".const"))));
}

TEST_F(NvidiaCode, AReadFromGlobalMemoryStaysInItsTableWhateverTheIndex) {
  const std::string table = "constant int primes[] = {2, 3, 5, 7, 11, 13, 17, 19};\n";
  EXPECT_THAT(ptx_of(table + "kernel void k(global int* x, float f) { *x = primes[(int)f]; }"),
              testing::ContainsRegex("min[.]u32[^;]*, 28;"));
  EXPECT_THAT(ptx_of(table + "kernel void k(global int* x) { *x = primes[get_local_id(0) % 8]; }"),
              Not(HasSubstr("min.u32")));
}

TEST_F(NvidiaCode, BesideAConstantArgumentNoTableIsReadByItsName) {
  const std::string ptx = ptx_of(gpu_kernel("table_or_argument.cl"));
  EXPECT_THAT(ptx, HasSubstr("mov.b64 %at, standard; ld.const"));
  EXPECT_THAT(ptx, Not(HasSubstr("[standard")));
}

TEST_F(NvidiaCode, OnlyABufferThatNothingElseCanWriteIsReadThroughTheReadOnlyCache) {
  const std::string rest = R"( in, global float* out, long step) {
    float sum = 0;
    for (int i = 0; i < 32; ++i, in += step) { sum += *in; }
    *out = sum;
  })";
  EXPECT_THAT(ptx_of("kernel void k(global const float* restrict" + rest),
              AllOf(HasSubstr("ld.global.nc"), Not(HasSubstr("ld.global.b32"))));
  EXPECT_THAT(ptx_of("kernel void k(global const float*" + rest), Not(HasSubstr("ld.global.nc")));
}

TEST_F(NvidiaCode, ALoopEndsInAConditionalBranchBackSoThatPtxasUnrollsIt) {
  const std::string ptx = ptx_of(R"(kernel void k(global uint* out, local uint* keys, uint size) {
    const uint own = get_local_id(0);
    if (own >= size) { return; }
    uint rank = 0;
    for (uint i = 0; i < own; ++i) { rank += keys[i] == size; }
    out[rank] = own;
  })");
  EXPECT_THAT(ptx, AllOf(HasSubstr("ld.shared"), Not(HasSubstr("bra.uni"))));
}

TEST_F(NvidiaCode, ALoopThatStepsByTheRangeHasSeveralReadsUnderWay) {
  const std::string ptx = ptx_of(R"(kernel void k(global float* x, int n) {
    float sum = 0;
    const int step = get_global_size(0);
    for (int i = get_global_id(0); i < n; i += step) { sum += x[i]; }
    x[get_global_id(0)] = sum;
  })");
  EXPECT_THAT(ptx, testing::ContainsRegex("(ld[.]global[^$]*){4}"));
}

TEST_F(NvidiaCode, ProductsAreFusedAcrossExpressionsUnlessThePragmaForbidsIt) {
  const std::string source =
      "kernel void k(global float* x) { float product = x[0] * x[1]; x[0] = product + x[2]; }";
  EXPECT_THAT(ptx_of(source), HasSubstr("fma.rn.f32"));
  EXPECT_THAT(ptx_of("#pragma OPENCL FP_CONTRACT ON\n" + source), HasSubstr("fma.rn.f32"));
  EXPECT_THAT(ptx_of("#pragma OPENCL FP_CONTRACT OFF\n" + source),
              AllOf(HasSubstr("mul.rn.f32"), HasSubstr("add.rn.f32")));
}

TEST_F(NvidiaCode, OfTwoProductsTheFirstIsFused) {
  for (const std::string sum : {"x[0] * 3 + x[1] * 5", "x[0] * -3 + x[1] * 5"}) {
    const std::string ptx = ptx_of("kernel void k(global float* x) { x[0] = " + sum + "; }");
    EXPECT_THAT(ptx, testing::ContainsRegex("mul[.]f32[^;]*0f40A00000;")) << sum;
    EXPECT_THAT(ptx, testing::ContainsRegex("fma[.]rn[.]f32[^;]*0f[4C]0400000,")) << sum;
  }
}

TEST_F(NvidiaCode, AProductThatIsAlsoNeededByItselfIsNotFused) {
  EXPECT_THAT(ptx_of(R"(kernel void k(global float2* x) {
                const float2 weight = x[0] * x[1];
                x[2] += weight;
                x[3] /= weight;
              })"),
              AllOf(HasSubstr("mul.f32"), HasSubstr("add.f32"), Not(HasSubstr("fma"))));
}

TEST_F(NvidiaCode, AFloatBecomesAByteInOneInstructionThatSaturates) {
  for (const std::string name : {"convert_uchar4_sat_rte", "convert_uchar4_rte"}) {
    EXPECT_THAT(
        ptx_of("kernel void k(global uchar4* out, float4 x) { *out = " + name + "(x); }"),
        AllOf(HasSubstr("cvt.rni.sat.u8.f32"), Not(HasSubstr("max")), Not(HasSubstr("selp"))));
  }
}

TEST_F(NvidiaCode, Mad24MultipliesAllItsBits) {
  EXPECT_THAT(ptx_of("kernel void k(global int* x) { *x = mad24(0x1000001, 3, 4); }"),
              HasSubstr(std::to_string(0x3000007)));
}

TEST_F(NvidiaCode, AVectorOfThreeIsReadAtOnceOnlyIfItIsPadded) {
  EXPECT_THAT(ptx_of("kernel void k(global int* x, local int3* v) { *x = v->x * v->y + v->z; }"),
              HasSubstr("ld.shared.v4"));
  EXPECT_THAT(ptx_of("kernel void k(global int3* x, local int* v) { *x = vload3(0, v); }"),
              AllOf(HasSubstr("ld.shared"), Not(HasSubstr("ld.shared.v"))));
}

TEST_F(NvidiaCode, ReadsDoNotMoveBehindTheBranchesOfAnOr) {
  const std::string ptx = ptx_of(R"(kernel void k(global int* out, local float* in, float limit) {
    int exceeds = 0;
    for (int i = 0; i < 5; ++i) { const float x = in[3 * i]; exceeds = exceeds || x > limit; }
    *out = exceeds;
  })");
  EXPECT_THAT(ptx, AllOf(HasSubstr("ld.shared"), Not(HasSubstr("bra"))));
}

TEST_F(NvidiaCode, OnlyAStreamOfReadsGetsMoreRegisters) {
  const std::string source = R"(__attribute__((reqd_work_group_size(128, 1, 1)))
    kernel void k(global float* x, int step) {
      float sum = 0;
      for (int i = 0; i < READS; ++i) { sum += x[i * step]; }
      *x = sum;
    })";
  EXPECT_THAT(ptx_of("#define READS 64\n" + source), HasSubstr(".minnctapersm 1"));
  EXPECT_THAT(ptx_of("#define READS 4\n" + source), Not(HasSubstr(".minnctapersm")));
}

TEST_F(NvidiaCode, InlinePtxGetsTheNewestVersionIfNoAssemblerCanTell) {
  EXPECT_THAT(ptx_of(elect), HasSubstr(".version 9.0"));
  EXPECT_THAT(ptx_of(fill_kernel), HasSubstr(".version 7.8"));
  EXPECT_THAT(ptx_of(fill_kernel, "sm_90a"),
              AllOf(HasSubstr(".version 8.0"), HasSubstr(".target sm_90a")));
}

TEST_F(NvidiaCode, InlinePtxGetsTheVersionThatTheAssemblerAsksFor) {
  if (devices::find_ptxas("").empty()) {
    // As the tests that need the GPU itself, this may be skipped anywhere.
    std::cout << "SKIPPED: it needs CUDA's ptxas\n";
    std::exit(77);  // NOLINT(concurrency-mt-unsafe)
  }
  EXPECT_THAT(ptx_of(elect, "sm_90", {}), HasSubstr(".version 8.0"));
  EXPECT_THAT(
      ptx_of(R"(kernel void k(global float* x) { asm("tanh.approx.f32 %0, %0;" : "+f"(*x)); })",
             "sm_75", {}),
      HasSubstr(".version 7.0"));
  EXPECT_THAT(
      ptx_of(R"(kernel void k() { asm volatile("wgmma.fence.sync.aligned;"); })", "sm_90a", {}),
      HasSubstr("wgmma"));
}

}  // namespace
}  // namespace clpc::test

// Kernels whose IR has a shape that SPIR-V lacks, or that invites a guess. Each has one right
// value.
#include <climits>

#include "support/on_device.hpp"

namespace clpc::test {
namespace {

using testing::ElementsAre;

class Shapes : public ImageTest {
 protected:
  /// What one work-item writes to `out`. `in` holds 1, 2, 3 and 7.
  std::vector<int> computed(std::size_t count, const std::string& declarations,
                            const std::string& statements, Words options = {}) const {
    const Buffer<int> out{queue, std::vector<int>(count)};
    const Buffer<int> in{queue, std::vector{1, 2, 3, 7}};
    load(declarations + "\nkernel void k(global int* out, global const int* in) {" + statements +
             "}",
         std::move(options))
        .run("k", 1, out, in);
    return out.read(queue);
  }
};

class SpirvShapes : public Shapes {};

TEST_P(SpirvShapes, ComeAfterTheSourceOnTheCpusDrivers) {
  const auto chosen = [&](const Words& options) {
    return Program{compile("kernel void k(global int* p) { *p = 1; }", options), queue}.image();
  };
  EXPECT_EQ(chosen({"-t" + GetParam()}), "source");
  EXPECT_EQ(chosen({"-t" + GetParam(), "--no-source"}), GetParam());
}

TEST_P(SpirvShapes, ComeAfterTheSourceOnPoclWhichWouldMoveTheseStoresPastTheLoads) {
  const Bundle bundle = compile(R"(kernel void k(global uint* out, constant uint* in) {
    local uint tile[32];
    const uint id = get_global_id(0);
    local uint* own = tile + get_local_id(0) * 4;
    own[0] = id * in[0]; own[1] = id * in[1]; own[2] = id * in[2]; own[3] = id * in[3];
    out[10 * id + 3] -= 1;
    const uint second = own[1];
    own[2] = 0;
    out[10 * id + 8] = second + own[0] + own[1] + own[2] + own[3];
  })",
                                {"-t" + GetParam()});
  const AnyProgram program{bundle, queue};
  EXPECT_EQ(program.image(), "source");
  const Buffer<unsigned> out{queue, std::vector<unsigned>(80)};
  program.run("k", Range{8}.local(8), out,
              Buffer<unsigned>{queue, std::vector{1U, 10U, 100U, 1000U}});
  EXPECT_EQ(out.read(queue)[78], 7 * 1021);
}

TEST_P(SpirvShapes, ProductsAndSumsRoundAsTheyDoFromSource) {
  // `x * x - y` is 2^-24 if it is fused, and else 0.
  const Bundle bundle = compile(R"(
    float unfused(float x, float y) {
      #pragma OPENCL FP_CONTRACT OFF
      return x * x - y;
    }
    kernel void k(global float* out, global const float* in) {
      const float x = in[0], y = in[1];
      out[0] = x * x - y;
      vstore3(y - (float3)x * x, 0, out + 1);
      vstore8((float8)x * x - y, 0, out + 4);
      out[12] = mad(in[2], in[2], -y);
      out[13] = unfused(in[3], y);
    })",
                                {"-t" + GetParam()});
  const auto results_of = [&](const std::string& image) {
    const float x = 1 + 0x1p-12F;
    const Buffer<float> out{queue, std::vector<float>(14, 1)};
    AnyProgram{bundle, queue, Options{}.image(image)}.run(
        "k", 1, out, Buffer<float>{queue, std::vector{x, 1 + 0x1p-11F, x, x}});
    return out.read(queue);
  };
  const std::vector<float> results = results_of(GetParam());
  EXPECT_EQ(results, results_of("source"));
  EXPECT_EQ(results[13], 0);
}

TEST_P(SpirvShapes, UnrolledLoopsKeepEveryWayOut) {
  EXPECT_THAT(computed(5, "constant int table[] = {5, 6, 7, 8};", R"(
    int i, sum = 0, own[4];
    #pragma unroll
    for (i = 0; i < 4; ++i) {
      if (in[i] == 2) continue;
      if (in[i] == 3) break;
      sum += table[i];
    }
    out[0] = 10 * sum + i;
    #pragma unroll
    for (i = 0; i < 4; ++i) {
      own[i] = 0;
      #pragma unroll
      for (int j = 0; j <= i; ++j) own[i] += in[j];
    }
    out[1] = own[in[2]];
    uchar wraps = 254;
    #pragma unroll
    do out[2] += wraps; while (++wraps != 2);
    global const int* last = 0;
    #pragma unroll
    for (i = 0; i < 50; ++i) {
      last = in + i % 4;
      if (i * *last > 70) goto found;
    }
    return;
  found:
    out[3] = i;
    out[4] = *last;)"),
              ElementsAre(52, 13, 510, 11, 7));
}

TEST_P(Shapes, VectorsOfThreeInAConstantKeepTheirRoom) {
  EXPECT_THAT(computed(3,
                       "typedef struct { int3 v; int n; } S; constant S t[] = {{(int3)(1, 2, 3), "
                       "4}, {(int3)(5, 6, 7), 8}};",
                       "out[0] = t[in[0] - 1].n; out[1] = t[in[0]].v.y; out[2] = t[in[0]].n;"),
              ElementsAre(4, 6, 8));
}

ON_IMAGES(Shapes, "spirv nvidia");
ON_IMAGES(SpirvShapes, "spirv");

TEST_P(Shapes, ZerosAreNotTakenForAnotherConstant) {
  EXPECT_THAT(results(R"(kernel void k(global uint* o) {
      uint a[4] = {0}; char top = -1; a[++top] = 5; o[get_global_id(0)] = a[get_global_id(0) % 4]; })",
                      4),
              ElementsAre(5, 0, 0, 0));
  EXPECT_THAT(
      computed(1, "", "uint a[4] = {0}; size_t n = 4; *out = a[*in % 4] + n * sizeof(uint);"),
      ElementsAre(16));
}

TEST_P(Shapes, AStructThatStartsWithAPointerKeepsItsSize) {
  EXPECT_THAT(computed(1, "typedef struct { global const int* data; int count; } View;",
                       "View v; v.data = in; v.count = in[2]; *out = v.data[v.count - 1];"),
              ElementsAre(3));
}

TEST_P(Shapes, AConstantIsReadAsAVector) {
  EXPECT_THAT(computed(3, "", R"(
      vstore2(as_int2(0x500000006L), 0, out);
      out[2] = (as_char4(1.0f) + (char)in[0]).w + as_uchar4(0x04030201).z;)"),
              ElementsAre(6, 5, 0x43));
}

TEST_P(Shapes, LoopsShareACounter) {
  const Buffer<int> out{queue, 1};
  load(R"(kernel void k(global int* o, int a, int b) {
      int s = 0, j = 0;
      do { s += 100; } while (++j < a);
      while (j < b && s > 0) {
        for (int m = 0; m < j; ++m) { if (m > 100) return; s += 1000; }
        ++j;
      }
      *o = s; })")
      .run("k", 1, out, 3, 7);
  EXPECT_THAT(out.read(queue), ElementsAre(18300));
}

TEST_P(Shapes, AFunctionPrints) {
  testing::internal::CaptureStdout();
  const std::string failure =
      error_of([&] { computed(1, R"(void say(int v) { printf("v=%d\n", v); })", "say(in[1]);"); });
  EXPECT_EQ(testing::internal::GetCapturedStdout() + failure, "v=2\n");
}

TEST_P(SpirvShapes, ConstantsPointToEachOther) {
  EXPECT_THAT(computed(6, R"(
      typedef struct N { int v; constant struct N* next; } N;
      constant N a[2] = {{1, &a[1]}, {2, &a[0]}};
      extern constant N c; constant N b = {3, &c}; constant N c = {4, &b};)",
                       R"(
      constant N* p = a;
      for (int i = 0; i < in[2]; ++i, p = p->next) { out[i] = p->v; }
      out[3] = p == &a[1];
      N copy = in[0] ? c : b;
      out[4] = copy.next->v;
      out[5] = copy.next->next->v;)"),
              ElementsAre(1, 2, 1, 1, 3, 4));
}

TEST_P(SpirvShapes, AProgramScopeVariableHoldsAPointer) {
  EXPECT_THAT(computed(2, "global int* global p; global int n = 5; global int* global q = &n;",
                       "p = out; p[in[0]] = *q;", {"-cl-std=CL3.0"}),
              ElementsAre(0, 5));
}

TEST_P(SpirvShapes, IntegerDotProductsKeepTheirSigns) {
  EXPECT_THAT(computed(8, "", R"(
      const uint a = 0xFF020300 + in[0], b = 0x80010101;
      out[0] = dot_4x8packed_uu_uint(a, b);
      out[1] = dot_4x8packed_ss_int(a, b);
      out[2] = dot_4x8packed_us_int(a, b);
      out[3] = dot_4x8packed_su_int(a, b);
      out[4] = dot(as_char4(a), as_uchar4(b));
      out[5] = dot_acc_sat(as_char4(a), as_char4(b), INT_MAX - 1);
      out[6] = dot_acc_sat_4x8packed_uu_uint(a, b, UINT_MAX - 5);
      out[7] = dot_acc_sat_4x8packed_us_int(a, b, 40000);)",
                       {"-cl-std=CL3.0",
                        "-cl-ext=+cl_khr_integer_dot_product,+__opencl_c_integer_dot_product_input_"
                        "4x8bit,+__opencl_c_integer_dot_product_input_4x8bit_packed"}),
              ElementsAre(32646, 134, -32634, -122, -122, INT_MAX, -1, 7366));
}

TEST_P(SpirvShapes, BitFieldsMayBeEmptyOrWhole) {
  EXPECT_THAT(
      computed(8, "", R"(
      const uint x = 0x123456F0 + in[0], none = in[0] - 1;
      out[0] = bitfield_insert(x, 0xABu, 8, in[3] + 1);
      out[1] = bitfield_insert(x, 7u, 32, none);
      out[2] = bitfield_insert(x, 7u, none, 32);
      out[3] = bitfield_extract_signed(x, 4, 4);
      out[4] = bitfield_extract_unsigned((int2)(x), 4, in[3] + 1).y;
      out[5] = bitfield_extract_signed(x, 4, none);
      out[6] = bit_reverse(x);
      out[7] = bit_reverse((char)in[0]);)",
               {"-cl-ext=+cl_khr_extended_bit_ops"}),
      ElementsAre(0x1234ABF1, 0x123456F1, 7, -1, 0x6F, 0, static_cast<int>(0x8F6A2C48), -128));
}

TEST_P(Shapes, MemoryIsFilledAndMoved) {
  EXPECT_THAT(computed(5, "", R"(
      char t[70000];
      __builtin_memset(t, 1, 70000);
      __builtin_memset(t + 1, in[1], in[2]);
      __builtin_memset(t, 9, in[0] - 1);
      __builtin_memmove(t + 2, t, in[3]);
      for (int i = 0; i < 4; ++i) { out[i] = t[2 * i] * 10 + t[2 * i + 1]; }
      out[4] = t[69999 * in[0]];)"),
              ElementsAre(12, 12, 22, 11, 1));
}

TEST_P(SpirvShapes, ATableMayBeLongerThanAnInstruction) {
  std::string table = "constant struct { char tag; uchar values[65600]; } table = {1, {";
  for (int i = 0; i < 65600; ++i) {
    table += std::to_string(i % 251) + ",";
  }
  EXPECT_THAT(computed(3, table + "}};",
                       "out[0] = table.tag; out[1] = table.values[in[3] * 5000]; out[2] = "
                       "table.values[65599 * in[0]];"),
              ElementsAre(1, 35000 % 251, 65599 % 251));
}

TEST_P(SpirvShapes, AnArrayMayHaveNoElements) {
  EXPECT_THAT(computed(4, R"(
      typedef struct { char count; int rest[0]; } Head;
      typedef struct { Head head; int none[0]; short last; } Outer;
      constant Outer fixed[2] = {{{1}, {}, 2}, {{3}, {}, 4}};)",
                       R"(
      out[0] = ((global const Head*)in)->rest[in[1]];
      Outer copy = fixed[in[0]];
      out[1] = copy.head.count;
      out[2] = copy.last;
      out[3] = sizeof(Outer);)"),
              ElementsAre(7, 3, 4, 8));
}

TEST_P(Shapes, OverflowIsFoundForAnySigns) {
  EXPECT_THAT(computed(14, "", R"(
      const int one = in[0]; int i; uint u; long l; ulong m; char c;
      out[0] = __builtin_add_overflow(INT_MAX, one, &i);           out[1] = i;
      out[2] = __builtin_sub_overflow(0u, (uint)one, &u);          out[3] = u;
      out[4] = __builtin_mul_overflow(LONG_MIN, (long)-one, &l);
      out[5] = __builtin_mul_overflow(-3L, (long)in[3], &l);       out[6] = l;
      out[7] = __builtin_add_overflow(-one, 5u, &u);               out[8] = u;
      out[9] = __builtin_mul_overflow(-one, 5ul, &m);
      out[10] = __builtin_mul_overflow(-one, 1ul << 63, &l);
      out[11] = __builtin_add_overflow((char)127, (char)one, &c);
      out[12] = __builtin_sub_overflow((char)one, (uchar)129, &c); out[13] = c;)"),
              ElementsAre(1, INT_MIN, 1, -1, 1, 0, -21, 0, 4, 1, 0, 1, 0, -128));
}

TEST_P(Shapes, ClangsBitAndClassBuiltInsWork) {
  EXPECT_THAT(computed(8, "", R"(
      const uint x = 0x12345677 + in[0];
      const float zero = in[0] - 1;
      out[0] = __builtin_bitreverse32(x);
      out[1] = __builtin_bswap32(x);
      out[2] = __builtin_rotateleft32(x, in[3] + 1);
      out[3] = __builtin_rotateright32(x, 32 * in[0]);
      out[4] = __builtin_expect(__builtin_ctz(x), 0);
      out[5] = __builtin_isnan(zero / zero) + 2 * __builtin_isnan(1 / zero);
      out[6] = __builtin_isfinite(-1 / zero) + 2 * __builtin_isfinite(-zero);
      out[7] = __builtin_isnormal(zero) + 2 * __builtin_isnormal(zero - 1);)"),
              ElementsAre(0x1E6A2C48, 0x78563412, 0x34567812, 0x12345678, 3, 1, 2, 2));
}

TEST_P(Shapes, ADimensionMayBeAnyNumber) {
  EXPECT_THAT(computed(4, "", R"(
      out[0] = get_global_size(in[3]); out[1] = get_global_id(in[3]) + 5;
      out[2] = get_num_groups(3); out[3] = get_local_size(in[0] - 1);)"),
              ElementsAre(1, 5, 1, 1));
}

TEST_P(Shapes, AStructIsCopiedForACall) {
  EXPECT_THAT(computed(2, R"(
      typedef struct { int a[5]; } S;
      __attribute__((noinline)) int spoil(S s, int i) { s.a[i] = 9; return s.a[1]; })",
                       "S s = {{1, 2}}; out[0] = spoil(s, in[0]); out[1] = s.a[1];"),
              ElementsAre(9, 2));
}

}  // namespace
}  // namespace clpc::test

// The language's own constructs, the options and the conditions of loading.
#include <array>
#include <numeric>

#include "support/on_device.hpp"
#include "support/struct_layouts.hpp"

namespace clpc::test {
namespace {

using testing::ElementsAre;

class EveryVersion : public ImageTest {};
class Language : public ImageTest {};
class SpirvLanguage : public ImageTest {};

ON_IMAGES(EveryVersion, "spirv nvidia");
ON_IMAGES(Language, "spirv nvidia");
ON_IMAGES(SpirvLanguage, "spirv:1.4");

TEST_P(EveryVersion, OneConditionChoosesBetweenVectors) {
  EXPECT_THAT(results(R"(kernel void k(global int* out) {
      const int i = get_global_id(0);
      out[i] = (i == 0 ? (int4)(1, 2, 3, 4) : (int4)(5, 6, 7, 8)).z; })",
                      2),
              ElementsAre(3, 7));
}

TEST_P(EveryVersion, ALoopStopsAtItsInclusiveBound) {
  const Buffer<int> out{queue, std::vector<int>(64)};
  load("kernel void k(global int* out, int n) { for (int i = 0; i <= n; ++i) { out[i] = i; } }")
      .run("k", 1, out, 10);
  std::vector<int> expected(64);
  std::iota(expected.begin(), expected.begin() + 11, 0);
  EXPECT_EQ(out.read(queue), expected);
}

TEST_P(EveryVersion, AWrappingCounterStopsAtABoundThatCannotWrap) {
  const Buffer<int> out{queue, std::vector<int>(64)};
  load(R"(kernel void k(global int* out, int n) {
            int place = 0;
            for (int i = 0; i <= n - 1; i = (uint)i + 1) {
              out[place] = i;
              place = (uint)place + 1;
            } })")
      .run("k", 1, out, 10);
  std::vector<int> expected(64);
  std::iota(expected.begin(), expected.begin() + 10, 0);
  EXPECT_EQ(out.read(queue), expected);
}

TEST_P(EveryVersion, PrintfPrints) {
  testing::internal::CaptureStdout();
  const std::string failure = error_of([&] {
    results(R"(kernel void k(global int* out) {
        printf("%s %d %.1f %v2hld\n", "text", out[0] - 3, 2.5f, (int2)(4, 5)); })",
            1);
  });
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "text -3 2.5 4,5\n");
  EXPECT_EQ(failure, "");
}

TEST_P(Language, InlineFunctionsAndCalledKernelsRunUnoptimisedWithLines) {
  EXPECT_THAT(results(R"(
      inline int twice(int x) { return 2 * x; }
      typedef struct { int first, second; } Pair;
      kernel void other(global int* out, int i) { Pair p = {i, 3}; out[i] = twice(p.first) + p.second; }
      kernel void k(global int* out) { other(out, get_global_id(0)); })",
                      2, {"-O0", "-g"}),
              ElementsAre(3, 5));
}

TEST_P(Language, ConstantsHoldAddresses) {
  EXPECT_THAT(results(R"(
      constant int numbers[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
      constant struct { constant int* number; constant char* name; } table[] = {
          {numbers, "a"}, {&numbers[2], "bcd"}};
      kernel void k(global int* out) {
        const int i = get_global_id(0);
        out[i] = *table[i].number * 1000 + *table[i].name; })",
                      2),
              ElementsAre(1000 + 'a', 3000 + 'b'));
}

TEST_P(Language, PrivateVariablesKeepLargeAlignments) {
  EXPECT_THAT(results(R"(kernel void k(global int* out) {
      char a[3] __attribute__((aligned(128)));
      char b[3] __attribute__((aligned(128)));
      volatile size_t addresses[] = {(size_t)a, (size_t)b};
      out[0] = 1 + addresses[0] % 128 + addresses[1] % 128; })",
                      1),
              ElementsAre(1));
}

// Intel's CPU runtime fails this if the module has no lifetime markers.
TEST_P(Language, PrivateArraysAreFilledWithZeros) {
  std::vector<int> expected(32);
  expected[0] = expected[30] = 1;
  expected[1] = expected[31] = 2;
  EXPECT_EQ(results(R"(kernel void k(global int* out) {
      int array[30] = {1, 2};
      out[get_global_id(0)] = array[(int)get_global_id(0) % 30]; })",
                    32),
            expected);
}

TEST_P(Language, FunctionsPassEvents) {
  EXPECT_THAT(results(R"(
      event_t start(global int* to, local int* from) { return async_work_group_copy(to, from, 1, 0); }
      void finish(event_t* event) { wait_group_events(1, event); }
      kernel void k(global int* out) {
        local int value[1];
        value[0] = 9;
        barrier(CLK_LOCAL_MEM_FENCE);
        event_t event = start(out, value);
        finish(&event); })",
                      1),
              ElementsAre(9));
}

TEST_P(Language, BlocksCanBeCalled) {
  EXPECT_THAT(results(R"(kernel void k(global int* out) {
      const int i = get_global_id(0);
      int (^add)(int) = ^(int x) { return x + i; };
      out[i] = add(5); })",
                      2, {Driver::current().name == "nvidia" ? "-cl-std=CL2.0" : "-cl-std=CL3.0"}),
              ElementsAre(5, 6));
}

TEST_P(Language, CppHasTemplatesLambdasAndDestructors) {
  EXPECT_THAT(results(R"(
      template <class T> struct Writer {
        global T& place;
        T value;
        ~Writer() { place = value; }
      };
      kernel void k(global int* out) {
        const int i = get_global_id(0);
        const auto scaled = [&](auto factor) { return i * factor; };
        Writer<int> writer{out[i], 1};
        writer.value += scaled(10); })",
                      2, {"-cl-std=CLC++2021"}),
              ElementsAre(1, 11));
}

TEST_P(Language, CppObjectsOutsideFunctionsGetTheirValues) {
  EXPECT_THAT(results(R"(
      constant float none = NAN;
      constant float2 pair = (float2)(1, -NAN);
      constant float two = as_float(0x40000000);
      constant float table[] = {1, as_float(0x40400000), NAN};
      struct Counter { int start; Counter(int n) { start = n * 7; } };
      global Counter counter{6};
      kernel void k(global int* out) {
        constant float inner = NAN;
        const int i = get_global_id(0);
        const int values[] = {as_int(none), isnan(pair.y) + isnan(inner),
                              (int)(table[i / 2] * two), counter.start};
        out[i] = values[i]; })",
                      4, {"-cl-std=CLC++2021"}),
              ElementsAre(0x7fffffff, 2, 6, 42));
}

// (1 + 2^-12)^2 - (1 + 2^-11) is 2^-24 if it is fused, and 0 if the product is rounded.
TEST_P(Language, ContractionCanBeForbidden) {
  EXPECT_THAT(results(R"(
      #pragma OPENCL FP_CONTRACT OFF
      kernel void k(global int* out) {
        const float x = out[0] + 0x1.001p0f;
        out[0] = 5 + (x * x - 0x1.002p0f) * 0x1p24f; })",
                      1),
              ElementsAre(5));
}

TEST_P(Language, StructsByValueHaveClangsLayout) {
  // One kernel takes them all, between small parameters, and hands each on by value.
  std::string types;
  std::string parameters;
  std::string statements;
  std::vector<int> expected;
  for (const FixedLayout& layout : fixed_layouts) {
    const std::string n = std::to_string(expected.size());
    types += "typedef " + std::string{layout.declaration} + " T" + n + ";\n";
    types += "int get" + n + "(T" + n + " s) { return s." + layout.member + "; }\n";
    parameters += ", T" + n + " s" + n;
    statements += "out[" + n + "] = get" + n + "(s" + n + ") + zero;\n";
    expected.push_back(layout.offset);
  }
  std::array<std::uint8_t, 128> bytes{};
  std::iota(bytes.begin(), bytes.end(), 0);
  const Buffer<int> out{queue, std::vector<int>(expected.size())};
  load(types + "kernel void k(global int* out, char zero" + parameters + ") {" + statements + "}")
      .run("k", 1, out, std::int8_t{0}, bytes, bytes, bytes, bytes, bytes, bytes, bytes);
  EXPECT_EQ(out.read(queue), expected);
}

TEST_P(SpirvLanguage, ADeviceThatLacksANeedIsToldWhich) {
  const char* source =
      "kernel void k(global int* out, image2d_t in) { out[0] = get_image_num_mip_levels(in); }";
  EXPECT_THAT(error_of([&] { load(source, {"-cl-std=CL3.0", "-cl-ext=+cl_khr_mipmap_image"}); }),
              HasSubstr("it needs cl_khr_mipmap_image, which the device lacks"));
}

TEST_P(SpirvLanguage, AnImageOfAnotherBranchIsPassedOver) {
  const Bundle bundle = compile(R"(kernel void k(global int* out) {
      #ifdef cl_khr_fp64
        out[0] = 1;
      #else
        out[0] = 2;
      #endif
      })",
                                {"-t", "spirv", "-cl-ext=-cl_khr_fp64"});
  EXPECT_THAT(error_of([&] { AnyProgram(bundle, queue, Options{}.image("spirv")); }),
              HasSubstr("it assumed no cl_khr_fp64, which the device defines"));
  const Buffer<int> out{queue, std::vector<int>(1)};
  AnyProgram{bundle, queue}.run("k", 1, out);
  EXPECT_THAT(out.read(queue), ElementsAre(1));
}

TEST_P(Language, TheDriverIsGivenWhatSpirvCannotCarry) {
  const char* source =
      "kernel void k(global int* out) { out[0] = as_int(as_float(out[0] + 4) * 0.5f); }";
  const std::vector<int> flushed = results(source, 1, {"-cl-denorms-are-zero"});
  const Buffer<int> out{queue, std::vector<int>(1)};
  AnyProgram{Bundle::open(path("test.clpb")), queue, Options{}.image("source")}.run("k", 1, out);
  EXPECT_EQ(flushed, out.read(queue));
}

}  // namespace
}  // namespace clpc::test

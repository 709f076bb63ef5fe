// Every kind of argument reaches the kernel with its value, from every image.
#include <array>
#include <limits>
#include <numeric>
#include <thread>

#include "conditional.hpp"
#include "partner.hpp"
#include "pictures.hpp"
#include "support/on_device.hpp"
#include "typed.hpp"

struct OwnParticle {
  float position[3];
  int unused;
  unsigned id;
  char rest[12];
};
CLPC_MIRROR(OwnParticle, kernels::typed::Particle);

namespace clpc::test {
namespace {

namespace typed = kernels::typed;
using testing::ElementsAre;

static_assert(sizeof(typed::Particle) == 32 && offsetof(typed::Particle, id) == 16);
static_assert(sizeof(typed::Wide) == 16);
static_assert(std::is_same_v<typed::Particle, kernels::partner::Particle>);
static_assert(std::is_same_v<typed::real, float>);

class Launchers : public ImageTest {
 protected:
  const typed::Program program = load<typed::Program>(typed::bundle());
};

TEST_P(Launchers, PassScalars) {
  Buffer<std::int64_t> out{queue, 10};
  constexpr auto lowest = std::numeric_limits<std::int64_t>::min();
  program.scalars(queue, 1, out, -128, 255, -32768, 65535, -5, 4'000'000'000, lowest, 1ULL << 62,
                  1.25, 2.5F);
  EXPECT_THAT(out.read(queue),
              ElementsAre(-128, 255, -32768, 65535, -5, 4'000'000'000, lowest, 1LL << 62, 5, 10));
}

TEST_P(Launchers, PassVectors) {
  Buffer<float3> out{queue, 3};
  ushort16 wide{};
  wide[15] = 9;
  program.vectors(queue, 1, out, char3{-1, 2, 3}, float3{4, 5, 6}, int2{0, 7}, double4{0, 0, 0, 8},
                  wide);
  EXPECT_THAT(out.read(queue), ElementsAre(float3{-1, 2, 3}, float3{4, 5, 6}, float3{7, 8, 9}));
}

TEST_P(Launchers, PassHalfBuffers) {
  Buffer<half> out{queue, 2};
  program.halves(queue, 2, Buffer<half>{queue, std::vector<half>{0.25F, -3.0}}, out);
  EXPECT_THAT(out.read(queue), ElementsAre(0.5F, -6.0F));
}

TEST_P(Launchers, PassRecordsByValue) {
  Buffer<std::int64_t> out{queue, 5};
  program.records(queue, 1, out, typed::Particle{{1, 2, 30}, 4}, typed::Wide{5, 1LL << 40},
                  typed::Mode::SLOW, typed::Word{1.0F}, typed::Packed{1, 20, 300});
  EXPECT_THAT(out.read(queue), ElementsAre(34, (1LL << 40) + 5, -1, 0x3F, 321));
}

TEST_P(Launchers, PassNestedRecordsBehindPointers) {
  std::vector<typed::Nested> values(2);
  values[1].raised = 5;
  typed::Nested one{};
  one.raised = 10;
  one.inner.grid[1][2] = 77;
  one.as_int = 3;
  Buffer<typed::Nested> all{queue, values};
  program.nest(queue, 2, all, Buffer<const typed::Nested>{queue, &one, 1});
  const typed::Nested second = all.read(queue)[1];
  EXPECT_EQ(second.raised, 15);
  EXPECT_EQ(second.particles[1].id, 77);
  EXPECT_EQ(second.as_float, 3);
  EXPECT_EQ(second.mode, typed::Mode::FAST);
}

TEST_P(Launchers, ShareAStructBetweenProgramsAndWithADeclaredMirror) {
  const auto partner = load<kernels::partner::Program>(kernels::partner::bundle());
  Buffer<typed::Particle> particles{queue, 3};
  program.number(queue, 3, particles);
  partner.move(queue, 3, particles, 1.5F);
  EXPECT_EQ(particles.read(queue)[2].position.y, 3);

  Buffer<OwnParticle> own{queue, std::vector<OwnParticle>{{{}, 0, 4, {}}}};
  partner.move(queue, 1, own, 2);
  EXPECT_EQ(own.read(queue)[0].position[1], 8);
}

TEST_P(Launchers, PassLocalVoidNullAndArrayPointers) {
  Buffer<int> out{queue, 4};
  program.reverse(queue, Range{4}.local(4), Buffer<unsigned>{queue, std::array{1U, 2U, 3U, 4U}},
                  Local<int>{4}, out);
  EXPECT_THAT(out.read(queue), ElementsAre(4, 3, 2, 1));
  program.is_null(queue, 1, out, nullptr);
  EXPECT_EQ(out.read(queue)[0], 1);
}

TEST_P(Launchers, HonourOffsetsAndRounding) {
  Buffer<uint4> out{queue, 8};
  program.where(queue, Range{3, 2}.local(2, 1).offset(10, 20).round_up(), out);
  EXPECT_EQ(out.read(queue)[7], (uint4{13, 21, 2, 4}));
}

TEST_P(Launchers, UseTheRequiredOrDeclaredLocalSize) {
  Buffer<unsigned> out{queue, 1};
  program.fixed(queue, {8, 4}, out);
  EXPECT_THAT(out.read(queue), ElementsAre(42));
  program.declared(queue, 12, out);
  EXPECT_THAT(out.read(queue), ElementsAre(6));
  program.declared(queue, 1, out);
  EXPECT_THAT(out.read(queue), ElementsAre(1));
  EXPECT_THAT(error_of([&] { program.fixed(queue, Range{8, 4}.local(2, 2), out); }),
              HasSubstr("'fixed': the local size 2x2 is not its reqd_work_group_size, 4x2"));
}

TEST_P(Launchers, PassImagesAndSamplers) {
  const auto pictures = load<kernels::pictures::Program>(kernels::pictures::bundle());
  const PixelFormat format{Channels::rgba, ChannelType::float32};
  const auto counting = [](std::size_t count) {
    std::vector<float4> pixels(count);
    for (std::size_t i = 0; i < count; ++i) {
      pixels[i].x = static_cast<float>(i);
    }
    return pixels;
  };
  Buffer<float> out{queue, 5};
  pictures.gather(queue, 1, out,
                  Sampler{queue, Coordinates::pixels, Addressing::clamp_to_edge, Filter::nearest},
                  Image1D{queue, format, {2}, counting(2)},
                  Image1DArray{queue, format, {2, 2}, counting(4)},
                  Image<Shape::image2d, Access::read_only>{queue, format, {2, 2}, counting(4)},
                  Image2DArray{queue, format, {2, 2, 2}, counting(8)},
                  Image3D{queue, format, {2, 2, 2}, counting(8)});
  EXPECT_THAT(out.read(queue), ElementsAre(1, 2, 3, 5, 6));

  Image2D picture{queue, format, {3, 2}};
  pictures.paint(queue, {3, 2}, picture);
  EXPECT_EQ(picture.read<float4>(queue)[5], (float4{2, 1, 0, 1}));
}

ON_IMAGES(Launchers, "");

class Launching : public DeviceTest {
 protected:
  const typed::Program program{with_native_images(typed::bundle()), queue};
  Buffer<int> values{queue, std::vector{1, 2}};
};

TEST_F(Launching, IntegerThatDoesNotFitIsRefused) {
  Buffer<unsigned> counts{queue, std::vector{1U}};
  program.add_uint(queue, 1, counts, std::vector<char>(5).size());
  EXPECT_THAT(
      error_of([&] { program.add_uint(queue, 1, counts, std::size_t{1} << 32); }),
      HasSubstr("kernel 'add_uint': argument 'amount': 4294967296 does not fit its 32-bit type"));
  EXPECT_THAT(error_of([&] { program.add_uint(queue, 1, counts, -1); }),
              HasSubstr("-1 does not fit"));
  EXPECT_THAT(error_of([&] { program.add_int(queue, 1, values, 1U << 31); }),
              HasSubstr("2147483648 does not fit"));
  EXPECT_THAT(counts.read(queue), ElementsAre(6));
}

TEST_F(Launching, EmptyRangeLaunchesNothing) {
  program.add_int(queue, 0, values, 5).wait();
  program.add_int(queue, {2, 0}, values, 5).wait();
  EXPECT_THAT(values.read(queue), ElementsAre(1, 2));
  EXPECT_THAT(Buffer<int>(queue, 0).read(queue), testing::IsEmpty());
  EXPECT_THAT(error_of([&] { program.add_int(queue, -2, values, 5); }), HasSubstr("negative: -2"));
}

TEST_F(Launching, LimitsAreReportedWithKernelValueAndLimit) {
  EXPECT_THAT(error_of([&] { program.reverse(queue, 2, values, Local<int>{1 << 24}, values); }),
              testing::ContainsRegex("'reverse': it needs 671088[0-9]+ bytes of local memory, and "
                                     "the device's limit is [0-9]+"));
  EXPECT_THAT(
      error_of([&] { program.add_int(queue, Range{1024, 1024}.local(1024, 1024), values, 0); }),
      testing::ContainsRegex("'add_int': the local size 1024x1024 has 1048576 work-items, and the "
                             "device's limit is [0-9]+"));
  EXPECT_THAT(error_of([&] { program.add_int(queue, Range{3}.local(2), values, 0); }),
              HasSubstr("the local size 2 does not divide the range 3"));
}

TEST_F(Launching, BuffersCheckTheirBounds) {
  values.write(queue, std::vector{9}, 1);
  EXPECT_THAT(values.read(queue), ElementsAre(1, 9));
  EXPECT_THAT(error_of([&] { values.write(queue, std::vector{1, 2}, 1); }),
              HasSubstr("do not fit in a buffer of 2"));
  EXPECT_THAT(values.as<int2>().read(queue), ElementsAre(int2{1, 9}));
  EXPECT_THAT(error_of([&] { values.as<int4>(); }), HasSubstr("does not hold whole elements"));
  EXPECT_THAT(error_of([&] { Buffer<int>(queue, std::numeric_limits<std::size_t>::max()); }),
              HasSubstr("more than this host"));
}

TEST_F(Launching, ThreadsKeepTheirOwnArguments) {
  constexpr int launches = 100;
  std::array<int, 4> totals{};
  std::vector<std::thread> threads;
  threads.reserve(totals.size());
  for (std::size_t i = 0; i < totals.size(); ++i) {
    // Oclgrind runs commands in the thread that waits for them, with no lock.
    if (Driver::current().name == "oclgrind" && !threads.empty()) {
      threads.back().join();
    }
    threads.emplace_back([&, i] {
      const Queue own;
      Buffer<int> total{own, std::vector{0}};
      for (int launch = 0; launch < launches; ++launch) {
        program.add_int(own, 1, total, i + 1);
      }
      totals[i] = total.read(own)[0];
    });
  }
  for (std::thread& thread : threads) {
    if (thread.joinable()) {
      thread.join();
    }
  }
  EXPECT_THAT(totals, ElementsAre(100, 200, 300, 400));
}

TEST_F(Launching, OptionalKernelIsCalledOrRefused) {
  namespace conditional = kernels::conditional;
  for (const Bundle& bundle : {conditional::bundle(), with_native_images(conditional::bundle())}) {
    const conditional::Program either{bundle, queue};
    Buffer<float> out{queue, std::vector{0.0F}};
    const conditional::Scaling scaling{{0.0F, 0.0F, 3.0F}};
    const std::string with = error_of([&] { either.with_half(queue, 1, out, scaling, 0.5F); });
    const std::string without = error_of([&] { either.without_half(queue, 1, out); });
    EXPECT_EQ(defines_fp16() ? with : without, "");
    EXPECT_THAT(defines_fp16() ? without : with, HasSubstr("_half' does not exist on '"));
    EXPECT_EQ(either.has_kernel("with_half"), defines_fp16());
    EXPECT_THAT(out.read(queue), ElementsAre(1.5F));
  }
}

TEST_F(Launching, BundleWithOtherSignaturesIsRefused) {
  EXPECT_THAT(error_of([&] { typed::Program(kernels::partner::bundle(), queue); }),
              HasSubstr("other signatures"));
}

}  // namespace
}  // namespace clpc::test

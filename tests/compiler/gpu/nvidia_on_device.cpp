// The built-ins that clpc itself gives NVIDIA's driver. Where OpenCL leaves a result to the
// hardware, the driver's own compiler is the reference.
#include <cmath>
#include <random>

#include "compiler/gpu/gpu_kernels.hpp"
#include "runtime/opencl/api.hpp"

namespace clpc::test {
namespace {

using testing::ElementsAre;

class NvidiaBuiltins : public ImageTest {
 protected:
  AnyProgram load_file(const std::string& name, Words options = {}) const {
    return load(gpu_kernel(name), std::move(options));
  }

  /// The program that was loaded last, from its source.
  AnyProgram from_source() const {
    return {Bundle::open(path("test.clpb")), queue, Options{}.image("source")};
  }
};

ON_IMAGES(NvidiaBuiltins, "nvidia");

TEST_P(NvidiaBuiltins, ATableIsReadBesideAConstantArgument) {
  const Buffer<int> out{queue, 16};
  const Buffer<int> given{queue, std::vector{10, 11, 12, 13, 14, 15, 16, 17}};
  load_file("table_or_argument.cl").run("copy_row", 2, out, given);
  EXPECT_THAT(out.read(queue), ElementsAre(5, 1, 4, 1, 5, 9, 2, 6, 15, 1, 4, 1, 5, 9, 2, 6));
}

TEST_P(NvidiaBuiltins, APrivateArrayIsSorted) {
  const Buffer<int> out{queue, std::vector<int>{10, 0, 30, 20}};
  load_file("sort_four.cl").run("k", 1, out);
  EXPECT_THAT(out.read(queue), ElementsAre(30, 20, 10, 0));
}

TEST_P(NvidiaBuiltins, WorkItemsKnowTheirPlaceInARangeThatTheDriverSplits) {
  // The hardware's grid has at most 65,535 groups in y and in z.
  const std::array<std::uint64_t, 3> size{6, 140'000, 4};
  const std::array<std::uint64_t, 3> group{3, 2, 2};
  const std::array<std::uint64_t, 3> offset{3'000'000'000, 20, 7};
  const std::array<std::uint64_t, 3> place{4, 139'001, 3};
  std::vector<std::uint64_t> expected;
  for (int d = 0; d < 3; ++d) {
    expected.insert(expected.end(), {offset[d] + place[d], size[d], offset[d], place[d] % group[d],
                                     group[d], place[d] / group[d], size[d] / group[d]});
  }
  expected.insert(expected.end(),
                  {0, 1, 0, 0, 1, 0, 1, 3, (3 * 140'000 + 139'001) * 6 + 4, (1 * 2 + 1) * 3 + 1});
  const Buffer<std::uint64_t> out{queue, std::vector<std::uint64_t>(expected.size())};
  load_file("work_items.cl", {"-cl-std=CL3.0"})
      .run("describe",
           Range{size[0], size[1], size[2]}
               .local(group[0], group[1], group[2])
               .offset(offset[0], offset[1], offset[2]),
           out, uint4{4, 139'001, 3, 0}, 0U);
  EXPECT_EQ(out.read(queue), expected);
}

TEST_P(NvidiaBuiltins, TheDriverKnowsARequiredSizeAndLocalMemory) {
  const AnyProgram program = load(R"(
      __attribute__((reqd_work_group_size(8, 4, 2))) kernel void k(global int* out) {
        local int shared[100];
        shared[out[0]] = 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[0] = shared[out[1]]; })");
  std::array<std::size_t, 3> size{};
  cl_ulong local = 0;
  clGetKernelWorkGroupInfo(program.kernel("k"), nullptr, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                           sizeof size, &size, nullptr);
  clGetKernelWorkGroupInfo(program.kernel("k"), nullptr, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local,
                           &local, nullptr);
  EXPECT_THAT(size, ElementsAre(8, 4, 2));
  EXPECT_GE(local, 400);
}

TEST_P(NvidiaBuiltins, SixtyFourBitAtomicsAreAtomic) {
  const Buffer<std::int64_t> out{queue, std::vector<std::int64_t>(9)};
  load_file("atomics.cl", {"-cl-std=CL2.0"}).run("contend", Range{256}.local(64), out);
  constexpr std::int64_t high = std::int64_t{1} << 32;
  EXPECT_THAT(out.read(queue), ElementsAre(255 * 128 * high, 256, -512 * high, -255 * high, -1,
                                           65'536 * high - 1, 256 * high, 65'536 * high, 768));
}

TEST_P(NvidiaBuiltins, LocksGuardPlainVariables) {
  const Buffer<int> total{queue, std::vector{0}};
  const Buffer<int> lock{queue, std::vector{0}};
  load_file("locks.cl", {"-cl-std=CL2.0"}).run("count", Range{131'072}.local(256), total, lock);
  EXPECT_THAT(total.read(queue), ElementsAre(131'072 / 32));
}

TEST_P(NvidiaBuiltins, PrintfTakesVectorsAndChosenStrings) {
  const AnyProgram program = load(R"(
      kernel void k(global int* out, constant int* in) {
        constant char* word = in[0] ? "yes" : "no";
        out[0] = printf("%s 100%% %v4hhu %.2v2hlf %ld %c %v2hhd %#v2lx\n", word + in[1], (uchar4)(1, 2, 3, 250),
                        (float2)(0.5f, in[0]), 1L << 40, 'x', (char2)(-1, 2), (ulong2)(1L << 36, 15));
        printf("%v16hld;%v16hld;%v3hld.\n", (int16)1, (int16)2, (int3)(3, 4, 5));
        printf(in[0] ? "%d\n" : "none\n", in[1]); })");
  const Buffer<int> out{queue, std::vector<int>{9}};
  const Buffer<int> in{queue, std::vector<int>{7, 1}};
  testing::internal::CaptureStdout();
  program.run("k", 1, out, in).wait();
  EXPECT_EQ(testing::internal::GetCapturedStdout(),
            "es 100% 1,2,3,250 0.50,7.00 1099511627776 x -1,2 0x1000000000,0xf\n"
            "1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1;2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2;3,4,5.\n1\n");
  EXPECT_THAT(out.read(queue), ElementsAre(0));
}

TEST_P(NvidiaBuiltins, ArgumentsMayExceedFourKibibytes) {
  std::array<int, 2000> values{};
  values[1999] = 42;
  const Buffer<int> out{queue, std::vector<int>{1999}};
  load(
      "typedef struct { int x[2000]; } Big; kernel void k(global int* out, Big big) { *out = "
      "big.x[*out]; }")
      .run("k", 1, out, values);
  EXPECT_THAT(out.read(queue), ElementsAre(42));
}

TEST_P(NvidiaBuiltins, MacrosAndInlinePtxAreAsInTheDriversCompiler) {
  const std::vector<int> found = results(R"(kernel void k(global int* out) {
      int lane;
      asm("mov.u32 %0, %%laneid;" : "=r"(lane));
      out[lane] = __NV_CL_C_VERSION + __OPENCL_VERSION__ + __NVPTX__ + lane;
      #if defined(__CUDA_ARCH__) || defined(cl_khr_fp16) || defined(__SPIRV__) || !defined(cl_khr_fp64)
      out[lane] = 0;
      #endif
      })",
                                         1);
  const Buffer<int> out{queue, std::vector<int>(1)};
  from_source().run("k", 1, out);
  EXPECT_THAT(found, ElementsAre(241));
  EXPECT_EQ(found, out.read(queue));
}

TEST_P(NvidiaBuiltins, WhatOpenClLeavesOpenIsAsFromSource) {
  constexpr std::size_t items = 512;
  std::vector<float> numbers(4 * items);
  std::mt19937 random{1};  // NOLINT(bugprone-random-generator-seed)
  std::generate(numbers.begin(), numbers.end(),
                [&] { return std::uniform_real_distribution<float>{-400, 400}(random); });
  for (const std::string expression :
       {"mad24(as_int(a), as_int(b), as_int(c))", "mul24(as_int(a), as_int(b))", "convert_uchar(a)",
        "convert_char_rte(a)", "as_int(mix(a, b, c))", "as_int(a * b + c * d)",
        "as_int(a * -3 + b * 5)", "as_int(product + c)", "as_int((product + c) / product)"}) {
    const auto bits_from = [&](const AnyProgram& program) {
      const Buffer<int> out{queue, items};
      program.run("k", items, out, Buffer<float>{queue, numbers});
      return out.read(queue);
    };
    const std::vector<int> found = bits_from(load(R"(#pragma OPENCL FP_CONTRACT ON
      kernel void k(global int* out, global float* in) {
        in += 4 * get_global_id(0);
        const float a = in[0], b = in[1], c = in[2], d = in[3], product = a * d;
        out[get_global_id(0)] = )" + expression + "; }"));
    EXPECT_EQ(found, bits_from(from_source())) << expression;
  }
}

TEST_P(NvidiaBuiltins, VectorsOfHalvesAreStoredAtTheirStride) {
  const Buffer<std::uint16_t> out{queue, std::vector<std::uint16_t>(12)};
  load(R"(kernel void k(global half* out, float tiny) {
      vstore_half3_rtp((float3)(tiny, 1, 2), 1, out);
      vstorea_half3_rtn((double3)(-tiny, 1, 2), 2, out); })")
      .run("k", 1, out, 1e-30F);
  EXPECT_THAT(out.read(queue),
              ElementsAre(0, 0, 0, 1, 0x3C00, 0x4000, 0, 0, 0x8001, 0x3C00, 0x4000, 0));
}

TEST_P(NvidiaBuiltins, ConversionsAreExact) {
  std::vector<double> reals{0,   -0.0, std::nan(""), HUGE_VAL, -HUGE_VAL, 0.5,   1.5,
                            2.5, -0.5, -2.5,         65'504,   65'520,    1e300, 1e-300};
  std::vector<std::uint64_t> integers;
  std::mt19937_64 random{1};  // NOLINT(bugprone-random-generator-seed)
  for (int exponent = -152; exponent < 130; ++exponent) {
    for (const double factor : {1.0, 1 - 0x1p-24, 1 - 0x1p-53, 1 + 0x1p-11, 1 + 0x1p-11 + 0x1p-40,
                                1 + std::ldexp(random(), -64)}) {
      reals.insert(reals.end(), {std::ldexp(factor, exponent), -std::ldexp(factor, exponent)});
    }
  }
  for (std::size_t i = 0; i < reals.size(); ++i) {
    const std::uint64_t power = std::uint64_t{1} << i / 8 % 64;
    integers.push_back(i < 512 ? power + i % 8 - 4 : random() >> i % 40);
  }
  const auto convert = [&](const AnyProgram& program) {
    const Buffer<std::uint64_t> out{queue, std::vector<std::uint64_t>(126 * reals.size())};
    program.run("convert", reals.size(), Buffer<double>{queue, reals},
                Buffer<std::uint64_t>{queue, integers}, out);
    return out.read(queue);
  };
  const std::vector<std::uint64_t> found = convert(load_file("conversions.cl"));
  std::vector<std::uint64_t> expected = convert(from_source());
  // The driver's own conversions of a NaN to an integer do not all give 0.
  std::fill_n(expected.begin() + 126 * 2, 80, 0);
  EXPECT_EQ(found[126 * 7 + 3], 3) << "convert_char_sat_rtp(2.5f)";
  std::set<std::size_t> failed;
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (found[i] != expected[i] && failed.insert(i % 126).second) {
      ADD_FAILURE() << "result " << i % 126 << " of " << std::hexfloat << reals[i / 126] << " and "
                    << std::hex << integers[i / 126] << " is " << found[i] << ", not "
                    << expected[i];
    }
  }
}

TEST_P(NvidiaBuiltins, WhatTheDriverLacksIsThereOnRequest) {
  EXPECT_THAT(results(gpu_kernel("extensions.cl"), 1,
                      {"-cl-std=CL3.0",
                       "-cl-ext=+__opencl_c_generic_address_space,"
                       "+cl_khr_integer_dot_product,+cl_khr_extended_bit_ops"}),
              ElementsAre(0));
}

TEST_P(NvidiaBuiltins, ClassesHaveBasesAndStaticMembers) {
  EXPECT_THAT(results(gpu_kernel("classes.clcpp"), 1, {"-cl-std=CLC++2021"}), ElementsAre(42));
}

struct Shape {
  const char* name;
  cl_mem_object_type type;
  std::array<std::size_t, 3> size;
};

constexpr Shape shapes[] = {
    {"1d", CL_MEM_OBJECT_IMAGE1D, {5, 1, 1}},
    {"1d_buffer", CL_MEM_OBJECT_IMAGE1D_BUFFER, {5, 1, 1}},
    {"1d_array", CL_MEM_OBJECT_IMAGE1D_ARRAY, {5, 3, 1}},
    {"2d", CL_MEM_OBJECT_IMAGE2D, {5, 3, 1}},
    {"2d_array", CL_MEM_OBJECT_IMAGE2D_ARRAY, {5, 3, 2}},
    {"3d", CL_MEM_OBJECT_IMAGE3D, {5, 3, 2}},
};

/// Null if the driver lacks the format. `store` is for a shape that needs a buffer.
detail::Handle<cl_mem> make_image(const Queue& queue, const Shape& shape, cl_image_format format,
                                  const Buffer<float>& store) {
  const auto [width, height, depth] = shape.size;
  cl_image_desc description{};
  description.image_type = shape.type;
  description.image_width = width;
  description.image_height = height;
  description.image_depth = depth;
  description.image_array_size = shape.type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? height : depth;
  description.buffer = shape.type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? store.native() : nullptr;
  return detail::Handle<cl_mem>::adopt(
      clCreateImage(queue.context(), CL_MEM_READ_WRITE, &format, &description, nullptr, nullptr));
}

/// All that a program's kernels write to an image of the format, and then learn and read of it.
std::vector<std::uint32_t> round_trip(const AnyProgram& program, const Queue& queue,
                                      const Shape& shape, cl_image_format format,
                                      const std::string& suffix) {
  const auto [width, height, depth] = shape.size;
  const std::size_t pixels = width * height * depth;
  const Buffer<float> store{queue, 4 * pixels};
  const auto image = make_image(queue, shape, format, store);
  if (image.get() == nullptr) {
    return {};
  }
  const Sampler sampler{queue, Coordinates::pixels, Addressing::clamp_to_edge,
                        suffix == "f" ? Filter::linear : Filter::nearest};
  const Range range{width, height, depth};
  const Buffer<std::uint32_t> writers_facts{queue, 8};
  const Buffer<std::uint32_t> readers_facts{queue, 8};
  const Buffer<std::uint32_t> out{queue, std::vector<std::uint32_t>(12 * pixels)};
  const std::string name = shape.name + ("_" + suffix);
  program.run("write_" + name, range, image.get(), writers_facts);
  program.run("read_" + name, range, image.get(), readers_facts, sampler.native(), out);
  std::vector<std::uint32_t> results = out.read(queue);
  for (const auto& facts : {writers_facts.read(queue), readers_facts.read(queue)}) {
    EXPECT_THAT(facts,
                ElementsAre(format.image_channel_order, format.image_channel_data_type, width,
                            height == 1 ? 0 : height, depth == 1 ? 0 : depth, 0, 0, 0))
        << name;
  }
  return results;
}

TEST_P(NvidiaBuiltins, EveryShapeAndFormatOfImageIsWrittenAndRead) {
  const AnyProgram program = load_file("images.cl");
  const AnyProgram reference = from_source();
  const std::pair<cl_channel_type, const char*> types[] = {{CL_FLOAT, "f"},
                                                           {CL_HALF_FLOAT, "f"},
                                                           {CL_UNORM_INT8, "f"},
                                                           {CL_SIGNED_INT16, "i"},
                                                           {CL_UNSIGNED_INT8, "ui"}};
  for (const Shape& shape : shapes) {
    const auto whole = round_trip(program, queue, shape, {CL_RGBA, CL_UNSIGNED_INT8}, "ui");
    ASSERT_GE(whole.size(), 16);
    EXPECT_THAT(std::vector(whole.begin() + 12, whole.begin() + 16), ElementsAre(5, 6, 7, 8))
        << shape.name;
    for (const cl_channel_order order :
         {CL_R, CL_A, CL_RG, CL_RA, CL_RGBA, CL_BGRA, CL_ARGB, CL_INTENSITY, CL_LUMINANCE}) {
      for (const auto& [type, suffix] : types) {
        EXPECT_EQ(round_trip(program, queue, shape, {order, type}, suffix),
                  round_trip(reference, queue, shape, {order, type}, suffix))
            << shape.name << std::hex << " of order " << order << " and type " << type;
      }
    }
  }
  const Image2D picture{queue, {Channels::rgba, ChannelType::float32}, {4, 4}};
  program.run("write_2d_f", Range{4, 4}, picture.native(), Buffer<int>{queue, 8});
  const auto sample = [&](const AnyProgram& each) {
    const Buffer<float> out{queue, 8 * 8 * 12 * 4};
    each.run("every_sampler", Range{8, 8}, picture.native(), out);
    return out.read(queue);
  };
  EXPECT_EQ(sample(program), sample(reference));
}

// The GPU's texture unit misses the conformance suite's bounds here, whoever compiles the read.
TEST_P(NvidiaBuiltins, LinearFilteringOfAVolumeGivesTheBitsThatSourceGives) {
  const AnyProgram program = load(R"(
kernel void k(read_only image3d_t volume, sampler_t sampler, global const float4* places,
              global float4* out) {
  out[get_global_id(0)] = read_imagef(volume, sampler, places[get_global_id(0)]);
})");
  const AnyProgram reference = from_source();
  constexpr std::size_t count = 4096;
  std::mt19937 random{1};  // NOLINT(bugprone-random-generator-seed)
  std::vector<float> coordinates(4 * count);
  std::generate(coordinates.begin(), coordinates.end(),
                [&] { return std::uniform_real_distribution<float>{-1, 8}(random); });
  const Buffer<float> places{queue, coordinates};
  for (const PixelFormat format : {PixelFormat{Channels::r, ChannelType::float16},
                                   PixelFormat{Channels::rgba, ChannelType::float32}}) {
    Image3D volume{queue, format, {6, 7, 8}};
    std::vector<std::uint32_t> words(detail::image_bytes(volume.native()) / 4);
    // No half or float is a NaN.
    std::generate(words.begin(), words.end(), [&] { return random() & 0xFBFF'FBFF; });
    volume.write(queue, words);
    for (const auto& [scale, addressing] :
         {std::pair{Coordinates::pixels, Addressing::clamp},
          std::pair{Coordinates::pixels, Addressing::clamp_to_edge},
          std::pair{Coordinates::normalized, Addressing::repeat},
          std::pair{Coordinates::normalized, Addressing::mirrored_repeat}}) {
      const Sampler sampler{queue, scale, addressing, Filter::linear};
      const auto bits_from = [&](const AnyProgram& each) {
        const Buffer<std::uint32_t> out{queue, 4 * count};
        each.run("k", Range{count}, volume.native(), sampler.native(), places, out);
        return out.read(queue);
      };
      const std::vector<std::uint32_t> bits = bits_from(program);
      EXPECT_GT(std::set(bits.begin(), bits.end()).size(), 100);
      EXPECT_EQ(bits, bits_from(reference));
    }
  }
}

/// Fills an image with random bytes. A `read_write` image must then give what a texture gives, and
/// after that what it has written itself.
void compare_with_texture(const AnyProgram& program, const Queue& queue, const Shape& shape,
                          cl_image_format format) {
  const auto [width, height, depth] = shape.size;
  const std::size_t pixels = width * height * depth;
  const Buffer<float> store{queue, 4 * pixels};
  const auto image = make_image(queue, shape, format, store);
  ASSERT_NE(image.get(), nullptr);
  std::mt19937 random{1};  // NOLINT(bugprone-random-generator-seed)
  std::vector<std::uint32_t> bytes(4 * pixels);
  // No half or float is a NaN.
  std::generate(bytes.begin(), bytes.end(), [&] { return random() & 0xFBFF'FBFF; });
  const std::array<std::size_t, 3> origin{};
  ASSERT_EQ(clEnqueueWriteImage(queue.native(), image.get(), CL_TRUE, origin.data(),
                                shape.size.data(), 0, 0, bytes.data(), 0, nullptr, nullptr),
            CL_SUCCESS);
  const cl_channel_type type = format.image_channel_data_type;
  const std::string name =
      shape.name + std::string{type < CL_SIGNED_INT8 || type > CL_UNSIGNED_INT32 ? "_f"
                               : type < CL_UNSIGNED_INT8                         ? "_i"
                                                                                 : "_ui"};
  const Range range{width, height, depth};
  const Sampler sampler{queue, Coordinates::pixels, Addressing::clamp_to_edge, Filter::nearest};
  const Buffer<std::uint32_t> out{queue, 12 * pixels};
  const auto texture = [&] {
    program.run("read_" + name, range, image.get(), Buffer<int>{queue, 8}, sampler.native(), out);
    return out.read(queue);
  };
  const std::vector<std::uint32_t> before = texture();
  program.run("change_" + name, range, image.get(), out);
  const std::vector<std::uint32_t> found = out.read(queue);
  const std::vector<std::uint32_t> after = texture();
  for (std::size_t i = 0; i < found.size(); i += i % 4 == 3 ? 9 : 1) {
    // A normalised channel may be rounded the other way.
    ASSERT_NEAR(found[i], before[i], type < CL_SIGNED_INT8 ? 1 : 0) << i;
    ASSERT_EQ(found[i + 4], after[i]) << i;
  }
}

TEST_P(NvidiaBuiltins, ReadWriteImagesOfEveryFormatAreRead) {
  const AnyProgram program = load_file(
      "images.cl",
      {"-cl-std=CL3.0", "-cl-ext=+__opencl_c_read_write_images,+__opencl_c_atomic_order_acq_rel"});
  for (const Shape& shape : shapes) {
    std::vector<cl_image_format> formats(256);
    cl_uint count = 0;
    clGetSupportedImageFormats(queue.context(), CL_MEM_READ_WRITE, shape.type, formats.size(),
                               formats.data(), &count);
    EXPECT_GT(count, 30);
    formats.resize(count);
    for (const cl_image_format& format : formats) {
      SCOPED_TRACE(testing::Message{} << shape.name << std::hex << " of order "
                                      << format.image_channel_order << " and type "
                                      << format.image_channel_data_type);
      compare_with_texture(program, queue, shape, format);
    }
  }
}

}  // namespace
}  // namespace clpc::test

// The built-in functions that are more than one instruction of the same name.
#include <climits>

#include "runtime/opencl/live_device.hpp"
#include "support/on_device.hpp"

namespace clpc::test {
namespace {

using testing::ElementsAre;

class Builtins : public ImageTest {
 protected:
  bool has(const std::string& extension) const {
    return detail::LiveDevice::of(queue.device().native()).supports(extension);
  }

  /// One that has generic pointers and every order of atomics. NVIDIA has them only in 2.0.
  static std::string full_language() {
    return Driver::current().name == "nvidia" ? "-cl-std=CL2.0" : "-cl-std=CL3.0";
  }

  /// What the statements write to `out`, from one work-item. They also have a `zero` that no
  /// compiler can see through.
  std::vector<int> written(std::size_t count, const std::string& statements, Words options = {}) {
    const Buffer<int> out{queue, std::vector<int>(count)};
    load("kernel void k(global int* out, int zero) {" + statements + "}", std::move(options))
        .run("k", 1, out, 0);
    return out.read(queue);
  }

  /// What the statements write to `out`, with the images `picture` and `volume`.
  std::vector<int> from_images(std::size_t count, const std::string& statements) {
    const PixelFormat format{Channels::rgba, ChannelType::float32};
    const Image2D picture{queue, format, {1, 1}, std::vector<float>{1.5F, 2.5F, 3.5F, 4.5F}};
    const Image3D volume{queue, format, {4, 3, 2}};
    const Buffer<int> out{queue, std::vector<int>(count)};
    load("kernel void k(global int* out, image2d_t picture, image3d_t volume) {" + statements + "}")
        .run("k", 1, out, picture.native(), volume.native());
    return out.read(queue);
  }
};

class SpirvBuiltins : public Builtins {};
/// Those that SPIR-V 1.0 lacks.
class LaterBuiltins : public Builtins {};

ON_IMAGES(Builtins, "spirv nvidia");
ON_IMAGES(SpirvBuiltins, "spirv");
ON_IMAGES(LaterBuiltins, "spirv:1.4");

TEST_P(Builtins, IndexArithmeticFollowsTheTypesSign) {
  EXPECT_THAT(written(12, R"(
      out[0] = min(zero - 1, 5);
      out[1] = min((uint)(zero - 1), 5u);
      out[2] = max((char)(zero - 1), (char)5);
      out[3] = max((uchar)(zero - 1), (uchar)5);
      vstore3(clamp((int3)(-9, 2, 9) + zero, -3, 3), 0, out + 4);
      vstore2(convert_int2(clamp((ulong2)(-9, 0) + zero, (ulong2)(1, 2), (ulong2)(7, 8))), 0, out + 7);
      out[9] = mul24(zero - 0x7fffff, 0x7fffff);
      out[10] = mad24((int2)(zero - 3), (int2)(4, 5), (int2)(1, 2)).y;
      out[11] = mad24(zero + 0xffffffu, 2u, 3u);)"),
              ElementsAre(-1, 5, 5, 255, -3, 2, 3, 7, 2, 0xffffff, -13, 0x2000001));
}

TEST_P(Builtins, IntegerConversionsFollowTheSourcesSign) {
  EXPECT_THAT(written(9, R"(
      out[0] = convert_int((char)(zero - 1));
      out[1] = convert_uint((uchar)(zero + 200));
      out[2] = convert_int(zero + 7u);
      out[3] = convert_char_sat(zero - 1000);
      out[4] = convert_uchar_sat(zero + 0x80000000u);
      out[5] = convert_int_sat(zero + 0x80000000u);
      out[6] = convert_ulong_sat((short)(zero - 3)) == 0;
      vstore2(convert_int2(convert_ushort2_sat((long2)(zero - 1, 1L << 40))), 0, out + 7);)"),
              ElementsAre(-1, 200, 7, -128, 255, INT_MAX, 1, 0, 65535));
}

TEST_P(Builtins, ALongIsNarrowedAndWidenedAgain) {
  EXPECT_THAT(written(2, "out[0] = (uchar)(zero + 0x1FEL); out[1] = (char)(zero + 0x1FEL);"),
              ElementsAre(254, -2));
}

TEST_P(Builtins, FloatConversionsRoundAndSaturate) {
  EXPECT_THAT(written(6, R"(
      out[0] = convert_int_rtn(zero - 1.5f);
      out[1] = convert_int_rte(zero + 3.5f);
      out[2] = convert_uchar_sat(zero + 300.0f);
      out[3] = convert_float_rtp(zero + 16777217);
      out[4] = convert_float(zero + 0x80000000u) > 0;
      out[5] = convert_float(zero + 4.0f);)"),
              ElementsAre(-2, 4, 255, 16777218, 1, 4));
}

TEST_P(Builtins, AnyAndAllTestTheHighestBit) {
  EXPECT_THAT(written(5, R"(
      out[0] = any((int3)(1, 2, zero + 3));
      out[1] = any((char2)(1, zero - 2));
      out[2] = all((long2)(-1, zero + 1));
      out[3] = all((short4)(zero - 2));
      out[4] = all(zero + 1);)"),
              ElementsAre(0, 1, 0, 1, 0));
}

TEST_P(Builtins, OneExponentScalesAWholeVector) {
  EXPECT_THAT(written(2, "vstore2(convert_int2(ldexp((float2)(1, 3), zero + 4)), 0, out);"),
              ElementsAre(16, 48));
}

TEST_P(Builtins, VectorsLoadFromLocalArraysAndAlignedHalves) {
  EXPECT_THAT(written(5, R"(
      local int numbers[4];
      local ushort4 halves[2];
      vstore4((int4)(1, 2, 3, 4), zero, numbers);
      vstore2(vload2(1, numbers), 0, out);
      vstore_half8((float8)(0, 1, 2, 3, 4, 5, 6, 7), zero, (local half*)halves);
      out[2] = vloada_half3(1, (local half*)halves).x;
      out[3] = vload_half3(1, (local half*)halves).x;
      vstore_half_rtp(2049.0f, zero, (local half*)halves);
      out[4] = vload_half(0, (local half*)halves);)"),
              ElementsAre(3, 4, 4, 3, 2050));
}

TEST_P(Builtins, GroupCopiesWaitForAnArrayOfEvents) {
  EXPECT_THAT(written(6, R"(
      local int copy[4];
      vstore4((int4)(5, 6, 7, 8), 0, out);
      barrier(CLK_GLOBAL_MEM_FENCE);
      event_t events[2];
      events[0] = async_work_group_copy(copy, out + 2, 2, 0);
      events[1] = async_work_group_strided_copy(copy + 2, out, 2, 3, 0);
      wait_group_events(2, events);
      out[4] = copy[1] * 10 + copy[0];
      out[5] = copy[3] * 10 + copy[2];)"),
              ElementsAre(5, 6, 7, 8, 87, 85));
}

TEST_P(Builtins, OldAtomicsKeepTheirSign) {
  EXPECT_THAT(written(6, R"(
      atomic_min(out, -3);
      atomic_max((global uint*)out + 1, -3);
      out[3] = atomic_dec(out + 2) + 10;
      mem_fence(CLK_GLOBAL_MEM_FENCE);
      atomic_cmpxchg(out + 4, 0, 9);
      atomic_cmpxchg(out + 4, 0, 8);
      atomic_xchg((global float*)out + 5, 1.0f);)"),
              ElementsAre(-3, -3, -1, 10, 9, 0x3F800000));
}

TEST_P(Builtins, C11AtomicsTakeFloatsAndAnyOrder) {
  EXPECT_THAT(written(5, R"(
      atomic_fetch_min_explicit((global atomic_int*)out, -4, (memory_order)zero);
      global atomic_float* shared = (global atomic_float*)out + 1;
      atomic_store(shared, 2.0f);
      float expected = 5.0f;
      out[2] = atomic_compare_exchange_weak(shared, &expected, 7.0f);
      out[3] = expected;
      out[4] = atomic_compare_exchange_strong(shared, &expected, 1.0f);)",
                      {full_language()}),
              ElementsAre(-4, 0x3F800000, 0, 2, 1));
}

TEST_P(Builtins, FloatsAreAddedAndComparedAtomically) {
  const Words options{full_language(),
                      "-cl-ext=+cl_ext_float_atomics,+__opencl_c_ext_fp32_global_atomic_add,"
                      "+__opencl_c_ext_fp32_global_atomic_min_max"};
  const auto values = [&] {
    return written(3, R"(
      global atomic_float* shared = (global atomic_float*)out;
      atomic_fetch_add(shared, 4.0f);
      out[1] = atomic_fetch_sub(shared, 6.0f);
      out[2] = atomic_fetch_min(shared, -3.0f);
      atomic_fetch_max(shared, 1.0f);)",
                   options);
  };
  if (has("cl_ext_float_atomics") || Driver::current().name == "nvidia") {
    EXPECT_THAT(values(), ElementsAre(0x3F800000, 4, -2));
  } else {
    EXPECT_THAT(error_of(values), HasSubstr("it needs cl_ext_float_atomics"));
  }
}

TEST_P(SpirvBuiltins, VotesTakeAnyNonZeroValueAsTrue) {
  EXPECT_THAT(written(3, R"(
      out[0] = sub_group_any(2) != 0;
      sub_group_barrier(CLK_LOCAL_MEM_FENCE);
      out[1] = sub_group_all(zero) != 0;
      out[2] = sub_group_reduce_min(zero - 6);)",
                      {"-cl-std=CL3.0"}),
              ElementsAre(1, 0, -6));
}

TEST_P(LaterBuiltins, ASubGroupHasItsRequiredSize) {
  EXPECT_THAT(
      results(R"(__attribute__((intel_reqd_sub_group_size(8), reqd_work_group_size(16, 1, 1)))
      kernel void k(global int* out) { out[get_global_id(0)] = get_max_sub_group_size(); })",
              16, {"-cl-std=CL3.0", "-cl-ext=+cl_intel_required_subgroup_size"}),
      testing::Each(8));
}

TEST_P(LaterBuiltins, BallotsTakeAnEvenConstantAsTrue) {
  EXPECT_THAT(written(1, "out[0] = sub_group_ballot(2).x & 1;",
                      {"-cl-std=CL3.0", "-cl-ext=+cl_khr_subgroup_ballot"}),
              ElementsAre(1));
}

TEST_P(Builtins, GenericPointersTellTheirAddressSpace) {
  EXPECT_THAT(written(3, R"(
      int* pointer = out + zero;
      *to_global(pointer) = 4;
      int own = 6;
      out[1] = *to_private(&own + zero);
      out[2] = (get_fence(pointer) & CLK_GLOBAL_MEM_FENCE) != 0;)",
                      {full_language()}),
              ElementsAre(4, 6, 1));
}

TEST_P(Builtins, ImagesTellTheirFormatAndSize) {
  EXPECT_THAT(from_images(6, R"(
      vstore4(get_image_dim(volume), 0, out);
      out[4] = get_image_channel_data_type(picture);
      out[5] = get_image_channel_order(picture);)"),
              ElementsAre(4, 3, 2, 0, CL_FLOAT, CL_RGBA));
}

TEST_P(SpirvBuiltins, PipesCarryPackets) {
  if (!has("__opencl_c_pipes")) {
    EXPECT_THAT(error_of([&] {
                  load("kernel void k(write_only pipe int p, int n) { write_pipe(p, &n); }",
                       {"-cl-std=CL2.0"});
                }),
                HasSubstr("it needs __opencl_c_pipes"));
    return;
  }
  const AnyProgram program = load(R"(
      kernel void send(write_only pipe int p) {
        int first = 5, second = 6;
        write_pipe(p, &first);
        const reserve_id_t place = reserve_write_pipe(p, 1);
        if (is_valid_reserve_id(place)) {
          write_pipe(p, place, 0, &second);
          commit_write_pipe(p, place);
        }
      }
      kernel void receive(read_only pipe int p, global int* out) {
        out[0] = get_pipe_num_packets(p);
        read_pipe(p, out + 1);
        read_pipe(p, out + 2);
      })",
                                  {"-cl-std=CL2.0"});
  const Pipe<int> pipe{queue, 4};
  const Buffer<int> out{queue, std::vector<int>(3)};
  program.run("send", 1, pipe.native());
  program.run("receive", 1, pipe.native(), out);
  EXPECT_THAT(out.read(queue), ElementsAre(2, 5, 6));
}

TEST_P(SpirvBuiltins, KernelsLaunchBlocks) {
  if (!has("__opencl_c_device_enqueue")) {
    EXPECT_THAT(error_of([&] {
                  written(1, "*out = is_valid_event(create_user_event());", {"-cl-std=CL2.0"});
                }),
                HasSubstr("it needs __opencl_c_device_enqueue"));
    return;
  }
  const std::array<cl_queue_properties, 3> properties{
      CL_QUEUE_PROPERTIES,
      CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT};
  const auto on_device = detail::Handle<cl_command_queue>::adopt(clCreateCommandQueueWithProperties(
      queue.context(), queue.device().native(), properties.data(), nullptr));
  EXPECT_THAT(written(8, R"(
      const size_t offset[] = {1, 0}, size[] = {2, 2}, group[] = {2, 1};
      const long4 captured = 10 + zero;
      void (^fill)(void) = ^{ out[get_global_id(0) + 2 * get_global_id(1)] = captured.w + get_local_id(0); };
      clk_event_t filled;
      out[0] = enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL,
                              ndrange_2D(offset, size, group), 0, NULL, &filled, fill);
      enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(2, 2), 1, &filled, NULL,
                     ^(local void* first, local void* second) {
                       const size_t i = get_local_id(0);
                       ((local int*)first)[i] = out[3 + i];
                       ((local int*)second)[i] = 100;
                       barrier(CLK_LOCAL_MEM_FENCE);
                       out[5 + i] = ((local int*)first)[1 - i] + ((local int*)second)[i];
                     }, 8u, 8u + zero);
      release_event(filled);
      out[7] = get_kernel_work_group_size(fill) > 0;)",
                      {"-cl-std=CL2.0"}),
              ElementsAre(0, 10, 11, 10, 11, 111, 110, 1));
}

TEST_P(SpirvBuiltins, PixelsAreReadAsHalves) {
  const char* body = R"(
      #pragma OPENCL EXTENSION cl_khr_fp16 : enable
      out[0] = read_imageh(picture, (int2)0).y * 2.0h;)";
  if (has("cl_khr_fp16")) {
    EXPECT_THAT(from_images(1, body), ElementsAre(5));
  } else {
    EXPECT_THAT(error_of([&] { from_images(1, body); }), HasSubstr("it needs cl_khr_fp16"));
  }
}

}  // namespace
}  // namespace clpc::test

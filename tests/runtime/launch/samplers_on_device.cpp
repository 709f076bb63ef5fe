// A sampler may be released as soon as a launch with it is enqueued.
#define CL_TARGET_OPENCL_VERSION 120

#include <algorithm>
#include <functional>
#include <iterator>
#include <memory>

#include "sampled.h"
#include "sampled.hpp"
#include "support/on_device.hpp"

namespace clpc::test {
namespace {

using testing::ElementsAre;

class Samplers : public DeviceTest {
 protected:
  Sampler sampler_that(Addressing addressing) const {
    return {queue, Coordinates::pixels, addressing, Filter::nearest};
  }

  /// Holds a launch back until its sampler's memory has had the chance to become another's.
  std::vector<float> result_of(const std::function<void(cl_sampler, cl_event)>& launch) {
    cl_event gate = clCreateUserEvent(queue.context(), nullptr);
    std::vector<Sampler> samplers;
    const auto fill = [&](Addressing addressing) {
      samplers.clear();
      std::generate_n(std::back_inserter(samplers), 1000, [&] { return sampler_that(addressing); });
    };
    fill(Addressing::clamp_to_edge);
    launch(samplers[500].native(), gate);
    fill(Addressing::clamp);
    clSetUserEventStatus(gate, CL_COMPLETE);
    std::vector<float> result = out.read(queue);
    clReleaseEvent(gate);
    return result;
  }

  static clpc_range after(const cl_event& gate) {
    clpc_range range = clpc_range_1d(1);
    range.wait_count = 1;
    range.wait_list = &gate;
    return range;
  }

  auto c_program() const {
    return std::unique_ptr<kernels_sampled_Program, decltype(&kernels_sampled_release)>{
        kernels_sampled_create(queue.context(), queue.device().native(), nullptr, nullptr),
        kernels_sampled_release};
  }

  Buffer<float> out{queue, std::vector{-1.0F}};
  Image2D picture{queue,
                  {Channels::rgba, ChannelType::float32},
                  {2, 1},
                  std::vector{float4{1, 0, 0, 0}, float4{2, 0, 0, 0}}};
};

TEST_F(Samplers, LastUntilTheLaunchEndsEvenIfTheProgramDoesNot) {
  const auto launch = [&](cl_sampler sampler, cl_event gate) {
    kernels::sampled::Program{queue}.read_past_the_edge(queue, 1, out, sampler, picture, gate);
  };
  EXPECT_THAT(result_of(launch), ElementsAre(2));
}

TEST_F(Samplers, LastUntilALaunchFromCEnds) {
  const auto program = c_program();
  const auto launch = [&](cl_sampler sampler, cl_event gate) {
    EXPECT_EQ(kernels_sampled_read_past_the_edge(program.get(), queue.native(), after(gate),
                                                 out.native(), sampler, picture.native(), nullptr),
              CL_SUCCESS);
  };
  EXPECT_THAT(result_of(launch), ElementsAre(2));
}

TEST_F(Samplers, LastUntilAPackedLaunchEnds) {
  const auto program = c_program();
  const auto launch = [&](cl_sampler sampler, cl_event gate) {
    struct [[gnu::packed]] {
      cl_mem out;
      char is_svm;
      cl_sampler sampler;
      cl_mem picture;
    } const arguments{out.native(), 0, sampler, picture.native()};
    const clpc_range range = after(gate);
    EXPECT_EQ(
        clReleaseEvent(clpc_launch_packed(kernels_sampled_program(program.get()), 0, queue.native(),
                                          &range, &arguments, sizeof arguments, nullptr)),
        CL_SUCCESS);
  };
  EXPECT_THAT(result_of(launch), ElementsAre(2));
}

TEST_F(Samplers, AreNotKeptForLaunchesThatHaveEnded) {
  const Sampler sampler = sampler_that(Addressing::clamp_to_edge);
  const auto references = [&] {
    cl_uint count = 0;
    clGetSamplerInfo(sampler.native(), CL_SAMPLER_REFERENCE_COUNT, sizeof count, &count, nullptr);
    return count;
  };
  {
    const kernels::sampled::Program program{queue};
    for (int i = 0; i < 10; ++i) {
      program.read_past_the_edge(queue, 1, out, sampler, picture).wait();
    }
    EXPECT_LE(references(), 2);
  }
  EXPECT_EQ(references(), 1);
}

}  // namespace
}  // namespace clpc::test

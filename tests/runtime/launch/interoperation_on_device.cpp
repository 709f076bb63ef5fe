// Launchers take the objects that an application already has.
#define CL_TARGET_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS

#include <CL/opencl.hpp>
#include <boost/compute/buffer.hpp>
#include <boost/compute/command_queue.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/memory/local_buffer.hpp>

#include "clpc/clpc.h"
#include "pictures.hpp"
#include "support/on_device.hpp"
#include "typed.hpp"

extern "C" int sum_through_c(cl_context context, cl_device_id device, cl_command_queue queue,
                             const char** errors);

namespace clpc::test {
namespace {

namespace typed = kernels::typed;
using testing::ElementsAre;

class Interoperation : public DeviceTest {
 protected:
  std::vector<int> contents(const cl::Buffer& buffer) const {
    return Buffer<const int>{buffer}.read(Queue{own_queue});
  }

  cl::Device device{queue.device().native(), true};
  cl::Context context{device};
  cl::CommandQueue own_queue{context, device};
  std::vector<int> start{1, 2};
  cl::Buffer values{context, start.begin(), start.end(), false};
  const typed::Program program{with_native_images(typed::bundle()), context, device};
};

TEST_F(Interoperation, COnlySaysOutOfMemoryWhenItIs) {
  const clpc_range range = clpc_range_1d(1);
  EXPECT_EQ(clpc_launch(nullptr, 0, own_queue.get(), &range, nullptr, SIZE_MAX, nullptr),
            CL_INVALID_OPERATION);
  EXPECT_THAT(clpc_last_error(), HasSubstr("vector"));
}

TEST_F(Interoperation, RawHandlesAndOpenclHpp) {
  const Event first = program.add_int(own_queue.get(), 2, values.get(), 10);
  const cl::Event second{program.add_int(own_queue, 2, values, 100, first).native(), true};
  program.add_int(own_queue, 2, values, 1000, std::vector<cl::Event>{second});
  program.reverse(own_queue, Range{2}.local(2), values, cl::Local(2 * sizeof(int)), values,
                  {first, second, Event{}});
  EXPECT_THAT(contents(values), ElementsAre(1112, 1111));
}

TEST_F(Interoperation, OpenclHppsRangesAndEvents) {
  const cl::Event first = program.add_int(own_queue, cl::NDRange{2}, values, 10);
  cl::Event second;
  second = program.add_int(own_queue,
                           Range{cl::NDRange{1, 1}}.local(cl::NDRange{1, 1}).offset(cl::NDRange{1}),
                           values, 100);
  const std::vector<cl::Event> all{
      first, second,
      program.add_int(own_queue, Range{2}.local(cl::NullRange).offset(cl::NullRange), values,
                      1000)};
  cl::WaitForEvents(all);
  EXPECT_THAT(contents(values), ElementsAre(1011, 1112));
  EXPECT_EQ(second.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>(), CL_COMPLETE);
  EXPECT_THAT(error_of([&] { program.add_int(own_queue, cl::NullRange, values, 1); }),
              HasSubstr("at least one dimension"));
}

TEST_F(Interoperation, KhronosVectorsStandForOurs) {
  Buffer<cl_float3> out{own_queue, 3};
  program.vectors(own_queue, 1, out, cl_char3{}, cl_float3{{4, 5, 6}}, cl_int2{}, cl_double4{},
                  cl_ushort16{});
  EXPECT_EQ(out.read(own_queue)[1].s[2], 6);
}

TEST_F(Interoperation, BoostCompute) {
  boost::compute::command_queue boost_queue{own_queue.get()};
  boost::compute::vector<int> numbers{start.begin(), start.end(), boost_queue};
  const boost::compute::event done{program.add_int(boost_queue, 2, numbers, 10).native()};
  program.add_int(boost_queue, 2, numbers.get_buffer(), 100, boost::compute::wait_list{done});
  program.reverse(boost_queue, Range{2}.local(2), numbers, boost::compute::local_buffer<int>{2},
                  numbers);
  boost::compute::copy(numbers.begin(), numbers.end(), start.begin(), boost_queue);
  EXPECT_THAT(start, ElementsAre(112, 111));
  static_assert(!std::is_convertible_v<boost::compute::vector<float>&, Global<int>>);
}

TEST_F(Interoperation, LaunchWaitsForItsList) {
  cl::UserEvent gate{context};
  const Event held = program.add_int(own_queue, 2, values, 10, gate);
  EXPECT_GT(cl::Event(held.native(), true).getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>(),
            CL_RUNNING);
  gate.setStatus(CL_COMPLETE);
  held.wait();
  EXPECT_THAT(contents(values), ElementsAre(11, 12));
}

TEST_F(Interoperation, UntypedMemoryIsCheckedAtLaunch) {
  const cl::Buffer constant{context, CL_MEM_READ_ONLY, 8};
  const cl::Image2D image{context, CL_MEM_READ_ONLY, {CL_RGBA, CL_FLOAT}, 2, 2};
  const kernels::pictures::Program pictures{with_native_images(kernels::pictures::bundle()),
                                            own_queue};
  EXPECT_THAT(error_of([&] { program.add_int(own_queue, 2, constant, 1); }),
              HasSubstr("'values': it is CL_MEM_READ_ONLY"));
  EXPECT_THAT(error_of([&] { program.add_int(own_queue, 2, image, 1); }),
              HasSubstr("an image2d_t, where a buffer"));
  EXPECT_THAT(error_of([&] { pictures.paint(own_queue, {2, 2}, values); }),
              HasSubstr("a buffer, where an image2d_t"));
  EXPECT_THAT(error_of([&] { pictures.paint(own_queue, {2, 2}, image); }),
              HasSubstr("CL_MEM_READ_ONLY"));
  EXPECT_THAT(error_of([&] { program.add_int(queue, 2, values, 1); }),
              HasSubstr("another context"));
}

TEST_F(Interoperation, ApplicationTakesJustTheProgramOrAKernel) {
  const cl::Program raw{clpc::load(with_native_images(typed::bundle()), context, device)};
  for (cl::Kernel kernel :
       {cl::Kernel{raw, "add_int"}, cl::Kernel{program.kernel("add_int"), true}}) {
    kernel.setArg(0, values);
    kernel.setArg(1, 10);
    program.add_int(own_queue, 2, values, 100);  // Must not disturb the arguments above.
    own_queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange{2});
  }
  EXPECT_THAT(contents(values), ElementsAre(221, 222));
  EXPECT_THAT(error_of([&] { program.kernel("add"); }),
              HasSubstr("no kernel 'add'. It has: scalars"));
}

TEST_F(Interoperation, CLaunchers) {
  const char* error = "";
  EXPECT_EQ(sum_through_c(context.get(), device.get(), own_queue.get(), &error), 34 + 321 + 7)
      << error;
  EXPECT_THAT(error, HasSubstr("argument 'out': it is CL_MEM_READ_ONLY"));
}

}  // namespace
}  // namespace clpc::test

// What only some drivers have must work there, and be refused clearly on the others.
#include "support/on_device.hpp"

#include "channels.hpp"
#include "classes.hpp"
#include "depth.hpp"
#include "typed.hpp"

namespace clpc::test {
namespace {

using testing::ElementsAre;

class OptionalFeatures : public DeviceTest {
 protected:
  const std::string& driver = Driver::current().name;
};

TEST_F(OptionalFeatures, SharedVirtualMemory) {
  if (driver == "oclgrind") {
    EXPECT_THAT(error_of([&] { SvmBuffer<int>(queue, 2); }),
                HasSubstr("has no shared virtual memory"));
    return;
  }
  const kernels::typed::Program program{with_native_images(kernels::typed::bundle()), queue};
  SvmBuffer<int> values{queue, std::vector{1, 2}};
  program.add_int(queue, 2, values, 10);
  program.add_int(queue, 1, svm(values.native() + 1), 100);
  EXPECT_THAT(values.read(), ElementsAre(11, 112));
}

TEST_F(OptionalFeatures, PipesAndReadWriteImages) {
  if (driver != "intel") {
    EXPECT_THAT(error_of([&] { Pipe<int>(queue, 2); }), HasSubstr("has no pipes"));
    return;
  }
  for (const char* image : {"source", "spirv", "native"}) {
    SCOPED_TRACE(image);
    const kernels::channels::Program program{with_native_images(kernels::channels::bundle()), queue,
                                             Options{}.image(image)};
    const Pipe<kernels::channels::Packet> pipe{queue, 4};
    Image2D picture{queue, {Channels::rgba, ChannelType::int32}, {1, 1}, std::vector{1, 2, 3, 4}};
    program.send(queue, 1, pipe, 40);
    program.receive(queue, 1, pipe, picture);
    EXPECT_THAT(picture.read<int>(queue), ElementsAre(41, 42, 43, 44));
    EXPECT_THAT(error_of([&] { program.send(queue, 1, Pipe<char>{queue, 4}.native(), 1); }),
                HasSubstr("its packets have 1 bytes"));
  }
}

TEST_F(OptionalFeatures, CppForOpenclNeedsSpirv) {
  namespace classes = kernels::classes;
  if (!Driver::current().takes_spirv) {
    EXPECT_THAT(error_of([&] { classes::Program{queue}; }),
                HasSubstr("the device takes no SPIR-V"));
    return;
  }
  for (const char* image : {"spirv:1.4", "spirv:1.0", "native"}) {
    const classes::Program program{with_native_images(classes::bundle()), queue,
                                   Options{}.image(image)};
    Buffer<float> out{queue, 1};
    program.measure(queue, 1, out, classes::Box{1, 2.0F, 3.0F}, classes::Unit::metres);
    EXPECT_THAT(out.read(queue), ElementsAre(601)) << image;
  }
}

TEST_F(OptionalFeatures, DepthImages) {
  const auto load = [&] { return kernels::depth::Program{queue, Options{}.image("spirv")}; };
  if (driver != "intel") {
    EXPECT_THAT(error_of(load),
                HasSubstr(Driver::current().takes_spirv ? "it needs cl_khr_depth_images"
                                                        : "takes no SPIR-V"));
    return;
  }
  const Image<Shape::image2d_depth> depths{
      queue, {Channels::depth, ChannelType::float32}, {2, 1}, std::vector{0.25F, 0.5F}};
  Buffer<float> out{queue, 1};
  load().probe(queue, 1, out, depths);
  EXPECT_THAT(out.read(queue), ElementsAre(0.5F));
}

TEST_F(OptionalFeatures, ImageOverABuffer) {
  const PixelFormat format{Channels::rgba, ChannelType::int32};
  const Buffer<int> pixels{queue, std::vector{1, 2, 3, 4, 5, 6, 7, 8}};
  const Image1DBuffer image{queue, format, {2}, pixels};
  const Buffer<int> out{queue, 1};
  AnyProgram{
      compile(
          "kernel void k(global int* out, image1d_buffer_t in) { *out = read_imagei(in, 1).y; }"),
      queue}
      .run("k", 1, out, ImageParameter<Shape::image1d_buffer, Access::read_only>{image});
  EXPECT_THAT(out.read(queue), ElementsAre(6));
}

}  // namespace
}  // namespace clpc::test

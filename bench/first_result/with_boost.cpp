// Usage: with_boost SAMPLE FILE. What first_result times, through Boost.Compute and its cache.
// If FILE is a .bin, it goes straight to the driver, and nothing is left but the driver's calls.
#define BOOST_COMPUTE_USE_OFFLINE_CACHE
#define CL_TARGET_OPENCL_VERSION 120
#include <boost/compute/command_queue.hpp>
#include <boost/compute/image/image_sampler.hpp>
#include <boost/compute/memory/local_buffer.hpp>
#include <boost/compute/system.hpp>
#include <filesystem>

#include "../measure.hpp"
#include "base/files.hpp"
#include "samples.hpp"

namespace clpc::bench {
namespace {

namespace compute = boost::compute;

struct Contender {
  std::string file;
  bool is_binary;
  compute::context context = compute::system::default_context();
  compute::command_queue queue = compute::system::default_queue();

  template <class T>
  compute::buffer twos() const {
    std::vector<T> values(count, 2);
    return compute::buffer{context, count * sizeof(T), CL_MEM_COPY_HOST_PTR, values.data()};
  }

  compute::program build() const {
    if (!is_binary) {
      return compute::program::build_with_source(file, context);
    }
    auto program = compute::program::create_with_binary(
        reinterpret_cast<const unsigned char*>(file.data()), file.size(), context);
    program.build();
    return program;
  }

  /// `read` fills a vector of `size` elements.
  template <class T, class Read, class... Arguments>
  double until_result(const char* name, compute::extents<2> global, compute::extents<2> local,
                      T expected, std::size_t size, Read read, const Arguments&... arguments) {
    std::vector<T> result;
    compute::kernel kernel;
    const double seconds = seconds_for([&] {
      kernel = build().create_kernel(name);
      kernel.set_args(arguments...);
      queue.enqueue_nd_range_kernel(kernel, global[1] == 1 ? 1 : 2, nullptr, global.data(),
                                    local.data());
      result.resize(size);
      read(result.data());
    });
    if (std::any_of(result.begin(), result.end(),
                    [&](T each) { return std::abs(double(each) - double(expected)) > 1e-5; })) {
      throw std::runtime_error{"the result is wrong"};
    }
    return seconds;
  }

  double run(const std::string& sample) {
    const compute::buffer out{context, count * sizeof(float)};
    const auto read_buffer = [&](std::size_t size) {
      return [&, size](void* data) { queue.enqueue_read_buffer(out, 0, 4 * size, data); };
    };
    if (sample == "square") {
      return until_result("square", {count, 1}, {64, 1}, squared, count, read_buffer(count),
                          twos<float>(), out, count);
    }
    if (sample == "matmul") {
      return until_result("multiply", {side, side}, {16, 16}, multiplied, count, read_buffer(count),
                          twos<float>(), twos<float>(), out, side, side, side);
    }
    if (sample == "reduce") {
      return until_result("sum", {count, 1}, {64, 1}, summed, count / 64, read_buffer(count / 64),
                          twos<std::uint32_t>(), count, compute::local_buffer<std::uint32_t>{64},
                          out);
    }
    const compute::image_format format{CL_RGBA, CL_FLOAT};
    std::vector<float> pixels(4 * count, 2);
    const compute::image2d input{context, side, side, format, CL_MEM_COPY_HOST_PTR, pixels.data()};
    const compute::image2d output{context, side, side, format};
    const compute::image_sampler sampler{context, false, CL_ADDRESS_CLAMP_TO_EDGE,
                                         CL_FILTER_NEAREST};
    constexpr unsigned one = 0x3F800000;
    const compute::uint8_ settings{one, one, one, 0, 2, 0, 0, 0};
    const auto read_image = [&](void* data) {
      queue.enqueue_read_image(output, output.origin(), output.size(), data);
    };
    return until_result("blur", {side, side}, {8, 8}, blurred, 4 * count, read_image, input,
                        sampler, settings, output);
  }
};

}  // namespace
}  // namespace clpc::bench

int main(int argc, char** argv) try {
  if (argc != 3) {
    throw std::runtime_error{"usage: with_boost SAMPLE FILE"};
  }
  const bool is_binary = std::filesystem::path{argv[2]}.extension() == ".bin";
  std::printf("seconds %.9f\n",
              clpc::bench::Contender{clpc::base::read_file(argv[2]), is_binary}.run(argv[1]));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

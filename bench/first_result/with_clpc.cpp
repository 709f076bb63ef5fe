#include "with_clpc.hpp"

#include <map>

#include "../measure.hpp"
#include "blur.hpp"
#include "matmul.hpp"
#include "reduce.hpp"
#include "samples.hpp"
#include "square.hpp"

namespace clpc::bench {
namespace {

/// Times `work`, which creates the program and gives what its kernel wrote.
template <class T, class Work>
double until_result(T expected, Work work) {
  std::vector<T> result;
  const double seconds = seconds_for([&] { result = work(); });
  if (result.empty() || std::any_of(result.begin(), result.end(), [&](T each) {
        return std::abs(double(each) - double(expected)) > 1e-5;
      })) {
    throw std::runtime_error{"the result is wrong"};
  }
  return seconds;
}

/// Programs outlive the measurement.
struct Contender {
  const std::string& bytes;
  Options options;
  Queue queue;

  template <class Generated>
  const Generated& create() const {
    return *new Generated{Bundle{bytes.data(), bytes.size()}, queue, options};
  }

  double square() const {
    const Buffer<float> in{queue, std::vector<float>(count, 2)};
    Buffer<float> out{queue, count};
    return until_result(squared, [&] {
      create<kernels::square::Program>().square(queue, count, in, out, std::uint32_t{count});
      return out.read(queue);
    });
  }

  double matmul() const {
    const Buffer<float> in{queue, std::vector<float>(count, 2)};
    Buffer<float> out{queue, count};
    return until_result(multiplied, [&] {
      create<kernels::matmul::Program>().multiply(queue, {side, side}, in, in, out, side, side,
                                                  side);
      return out.read(queue);
    });
  }

  double reduce() const {
    const Buffer<std::uint32_t> in{queue, std::vector<std::uint32_t>(count, 2)};
    Buffer<std::uint32_t> out{queue, count / 64};
    return until_result(summed, [&] {
      create<kernels::reduce::Program>().sum(queue, Range{count}.local(64), in,
                                             std::uint32_t{count}, Local<std::uint32_t>{64}, out);
      return out.read(queue);
    });
  }

  double blur() const {
    const PixelFormat format{Channels::rgba, ChannelType::float32};
    const Image2D in{queue, format, {side, side}, std::vector<float>(4 * count, 2)};
    Image2D out{queue, format, {side, side}};
    const Sampler sampler{queue, Coordinates::pixels, Addressing::clamp_to_edge, Filter::nearest};
    return until_result(blurred, [&] {
      create<kernels::blur::Program>().blur(queue, Range{side, side}.local(8, 8), in, sampler,
                                            kernels::blur::Settings{{1.0F, 1.0F, 1.0F}, 2}, out);
      return out.read<float>(queue);
    });
  }
};

struct Sample {
  Bundle (*bundle)();
  double (Contender::*run)() const;
};

Sample sample_named(const std::string& name) {
  return std::map<std::string, Sample>{{"square", {kernels::square::bundle, &Contender::square}},
                                       {"matmul", {kernels::matmul::bundle, &Contender::matmul}},
                                       {"reduce", {kernels::reduce::bundle, &Contender::reduce}},
                                       {"blur", {kernels::blur::bundle, &Contender::blur}}}
      .at(name);
}

}  // namespace

Bundle bundle_of(const std::string& sample) {
  return sample_named(sample).bundle();
}

double time_with_clpc(const std::string& sample, const std::string& bundle,
                      const std::string& image) {
  const auto run = sample_named(sample).run;
  return (Contender{bundle, Options{}.image(image), {}}.*run)();
}

}  // namespace clpc::bench

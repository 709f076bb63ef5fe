// Usage: first_result [--peers]
// The time from creating each sample's program to its first checked result, from machine code and
// from source. With --peers, also through PyOpenCL and Boost.Compute, with their caches warm.
#include <filesystem>
#include <map>

#include "../pairs.hpp"
#include "blur.hpp"
#include "matmul.hpp"
#include "objects/shared_state.hpp"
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

/// Each gets a bundle in memory, as a header has it. Programs outlive the measurement.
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
  std::string name;
  Bundle bundle;
  double (Contender::*run)() const;
};

/// The bundle's bytes, with this machine's images.
std::string with_native_images(const Bundle& bundle, const std::filesystem::path& self) {
  const process::ScratchFolder folder;
  const std::string path = folder / "sample.clpb";
  detail::write_file(path, write_contents(bundle.state().contents));
  const std::string tool = process::find_program("clpc-device", {self.parent_path() / "../../bin"});
  process::run_program({tool, "add", path, "-o", path, "--quiet-start"})
      .take(std::cerr, "clpc-device");
  return detail::read_file(path);
}

/// How many times faster than from source a start must be.
double reach_on(const std::string& platform) {
  if (platform == "NVIDIA CUDA") {
    return 10;
  }
  return platform == "Portable Computing Language" ? 100 : 50;
}

void against_source(const Sample& sample, const std::string& bytes, const std::string& platform) {
  std::map<std::string, std::vector<double>> whole;
  const auto from = [&](const std::string& image) {
    return [&, image] {
      double seconds = 0;
      whole[image].push_back(seconds_for([&] {
        seconds =
            cold([&] { return (Contender{bytes, Options{}.image(image), {}}.*sample.run)(); });
      }));
      return seconds;
    };
  };
  const Comparison times = compare(5, from("source"), from("native"));
  print_row(sample.name + ": to the first result", "from source",
            text("%.0f× faster: %.2f ms and %.0f ms (whole process %.0f ms and %.0f ms)",
                 times.ratio, times.baseline * 1e3, times.subject * 1e3,
                 median(whole["native"]) * 1e3, median(whole["source"]) * 1e3),
            text("%.0f×", reach_on(platform)), times.ratio >= reach_on(platform));
}

/// `peer` is a command that takes a sample's name and source, and prints its seconds.
void against_peer(const Sample& sample, const std::string& bytes, const std::string& name,
                  std::vector<std::string> peer) {
  peer.insert(peer.end(),
              {sample.name, SOURCE_FOLDER "/kernels/" + sample.name + "/" + sample.name + ".cl"});
  const auto with_peer = [&] {
    const process::Outcome outcome = process::run_program(peer);
    if (!outcome.succeeded()) {
      throw std::runtime_error{name + " failed: " + outcome.output + outcome.accident};
    }
    return std::stod(
        outcome.output.substr(outcome.output.rfind("seconds ") + std::strlen("seconds ")));
  };
  const auto with_clpc = [&] {
    return (Contender{bytes, Options{}.image("native"), {}}.*sample.run)();
  };
  const process::ScratchFolder caches;
  const auto timed = [&](const std::function<double()>& work, bool driver_is_warm) {
    return [&caches, work, driver_is_warm] {
      const process::ScratchFolder empty;
      return std::stod(run_with_caches(caches.path(), [&] {
        if (!driver_is_warm) {
          setenv("POCL_CACHE_DIR", empty.path().c_str(), 1);
          setenv("CUDA_CACHE_PATH", empty.path().c_str(), 1);
        }
        return text("%.9f", work());
      }));
    };
  };
  // Twice, since a peer's second run, from its own cache, leaves more in the driver's.
  compare(2, timed(with_peer, true), timed(with_clpc, true));
  for (const bool driver_is_warm : {false, true}) {
    const Comparison times = compare(driver_is_warm ? 21 : 3, timed(with_peer, driver_is_warm),
                                     timed(with_clpc, driver_is_warm));
    print_row(
        sample.name + (driver_is_warm ? ": the driver's cache warm" : ": the driver's cache empty"),
        name + ", its cache warm",
        text("%.2f× faster: %.2f ms and %.2f ms", times.ratio, times.baseline * 1e3,
             times.subject * 1e3),
        "faster", times.ratio > 1);
  }
}

void measure(const std::filesystem::path& self, bool with_peers) {
  const std::string platform = run_cold([] { return Device::select().platform_name(); });
  std::printf("On %s (%s), with driver caches empty:\n",
              run_cold([] { return Device::select().name(); }).c_str(), platform.c_str());
  const Sample samples[] = {{"square", kernels::square::bundle(), &Contender::square},
                            {"matmul", kernels::matmul::bundle(), &Contender::matmul},
                            {"reduce", kernels::reduce::bundle(), &Contender::reduce},
                            {"blur", kernels::blur::bundle(), &Contender::blur}};
  for (const Sample& sample : samples) {
    const std::string bytes = with_native_images(sample.bundle, self);
    against_source(sample, bytes, platform);
    if (with_peers) {
      against_peer(sample, bytes, "Boost.Compute", {self.parent_path() / "with_boost"});
      against_peer(sample, bytes, "PyOpenCL", {self.parent_path() / "with_pyopencl.py"});
    }
  }
}

}  // namespace
}  // namespace clpc::bench

int main(int argc, char** argv) {
  return clpc::bench::run(
      [&] { clpc::bench::measure(argv[0], argc > 1 && argv[1] == std::string{"--peers"}); });
}

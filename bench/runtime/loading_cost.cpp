// Usage: loading_cost [--processor-time], which is steadier than the clock on a busy machine.
// What other targets' images, filling the cache and an undeclared local size add to a first result.
#include <ctime>
#include <filesystem>
#include <optional>

#include "../pairs.hpp"
#include "runtime/objects/shared_state.hpp"
#include "runtime/opencl/live_device.hpp"
#include "six.hpp"

namespace {

using clpc::Bundle;
using clpc::base::write_file;
namespace bench = clpc::bench;
namespace bundle = clpc::bundle;

bool counts_processor_time = false;

/// The time from opening the bundle to a checked result. The declared local size is 1.
double first_result(const std::string& path, int local_size = 1) {
  const clpc::Queue queue;
  clpc::Buffer<int> out{queue, std::vector{0, 0}};
  const clpc::Buffer<int> one{queue, std::vector{1}};
  std::optional<kernels::six::Program> program;
  const std::clock_t start = std::clock();
  const double seconds = bench::seconds_for([&] {
    program.emplace(Bundle::open(path), queue);
    program->six(queue, clpc::Range{2}.local(local_size), out, one, one, 7, 3, 1.0F);
    if (out.read(queue) != std::vector{7, 7}) {
      throw std::runtime_error{"the result is wrong"};
    }
  });
  return counts_processor_time ? double(std::clock() - start) / CLOCKS_PER_SEC : seconds;
}

/// Makes `one` hold this device's image alone, and `twenty` have 19 devices' images before that.
/// They take 1 MiB each and fail only the last condition, which is the worst case.
std::string write_bundles(const std::string& one, const std::string& twenty) {
  const clpc::Device device = clpc::Device::select();
  bundle::Contents contents = bundle::open_contents(one);
  std::vector<bundle::Image>& images = contents.variants[0].images;
  const auto own = std::find_if(images.begin(), images.end(), [&](const bundle::Image& image) {
    return clpc::detail::LiveDevice::of(device.native()).objection_to(image).empty();
  });
  if (own == images.end() || own->kind != bundle::ImageKind::machine_code) {
    throw std::runtime_error{"there is no machine code for " + device.name()};
  }
  images = {*own};
  write_file(one, write_contents(contents));
  for (char letter = 'a'; images.size() < 20; ++letter) {
    bundle::Image other = images.back();
    other.conditions.back().value += letter;
    other.payload = bundle::Payload::of(std::string(1 << 20, letter));
    images.insert(images.begin(), other);
  }
  write_file(twenty, write_contents(contents));
  return device.name() + " (" + device.platform_name() + ")";
}

/// A `goal` of 0 is none.
void report(const char* what, const char* against, double goal, int rounds,
            const std::function<double()>& subject, const std::function<double()>& baseline) {
  const auto times = bench::compare(
      rounds, [&] { return bench::cold(subject); }, [&] { return bench::cold(baseline); });
  bench::print_row(what, against,
                   bench::text("%.2f×: %.2f ms and %.2f ms", times.ratio, times.subject * 1e3,
                               times.baseline * 1e3),
                   goal == 0 ? "" : bench::text("%g×", goal), times.ratio <= goal);
}

void measure() {
  const clpc::process::ScratchFolder folder;
  const std::string portable = folder / "portable.clpb";
  const std::string one = folder / "one.clpb";
  const std::string twenty = folder / "twenty.clpb";
  write_file(portable, write_contents(kernels::six::bundle().state().contents));
  bench::output_of({std::string{CLPC} + "-device", "add", portable, "-o", one});
  std::printf("From opening a bundle to a checked result on %s,\nwith caches empty (medians):\n",
              bench::run_cold([&] { return write_bundles(one, twenty); }).c_str());

  report(
      "one kernel of a bundle with 20 targets' images", "a bundle with one image", 1.05, 61,
      [&] { return first_result(twenty); }, [&] { return first_result(one); });
  report(
      "a first result with an undeclared local size", "a declared one", 1.5, 31,
      [&] { return first_result(one, 2); }, [&] { return first_result(one); });
  const auto with_cache = [&](const char* cache) {
    setenv("CLPC_CACHE_DIR", cache, 1);
    return first_result(portable);
  };
  report(
      "a first run that fills the cache", "no cache", 1.1, 11,
      [&] { return with_cache(clpc::process::ScratchFolder{}.path().c_str()); },
      [&] { return with_cache(""); });
}

}  // namespace

int main(int argc, char** argv) {
  counts_processor_time = argc > 1 && std::string{argv[1]} == "--processor-time";
  return bench::run(measure);
}

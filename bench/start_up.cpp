// Usage: start_up [--runs N] [--image NAME] [--separately | --bare] BUNDLE...
// The time to load every bundle and create all its kernels: from machine code, from source, and by
// the driver's calls alone. NAME is an image's name or a prefix, by default `native`.
// --bare leaves out the source, which takes most of the time.
#include "clpc/clpc.hpp"
#include "pairs.hpp"
#include "runtime/objects/shared_state.hpp"
#include "runtime/opencl/live_device.hpp"

namespace clpc::bench {
namespace {

using Words = std::vector<std::string>;

/// The bundles are in memory, as a header has them. A native image's kernels are created when they
/// are first used, so `with_kernels` asks for each.
double load_all(const Words& paths, const std::string& image, bool with_kernels = true) {
  const Queue queue;
  Words bundles(paths.size());
  std::transform(paths.begin(), paths.end(), bundles.begin(),
                 [](const std::string& path) { return base::read_file(path); });
  std::vector<Program> programs;
  return seconds_for([&] {
    for (const std::string& bytes : bundles) {
      const Bundle bundle{bytes.data(), bytes.size()};
      const Program& program = programs.emplace_back(bundle, queue, Options{}.image(image));
      const bundle::Variant& variant = bundle.state().contents.variants[0];
      // Otherwise the load has created them, and asking would create each again.
      if (with_kernels && variant.kernels.size() > 1 && program.image().rfind("native", 0) == 0) {
        for (const bundle::Kernel& kernel : variant.kernels) {
          if (program.has_kernel(kernel.name)) {
            program.kernel(kernel.name);
          }
        }
      }
    }
  });
}

/// The limit: only the driver's calls, on bytes that were chosen, verified and decompressed
/// beforehand.
double load_bare(const Words& paths, const std::string& prefix) {
  const Queue queue;
  const detail::Api& cl = detail::api();
  cl_device_id device = queue.device().native();
  struct Chosen {
    bundle::Variant variant;
    std::string bytes;
    std::string options;
  };
  std::vector<Chosen> programs;
  for (const std::string& path : paths) {
    const bundle::Variant variant = bundle::open_contents(path).variants[0];
    const auto image =
        std::find_if(variant.images.begin(), variant.images.end(), [&](const auto& each) {
          return each.name.rfind(prefix, 0) == 0 &&
                 detail::LiveDevice::of(device).objection_to(each).empty();
        });
    programs.push_back({variant, image->payload.copy(), image->options});
  }
  return seconds_for([&] {
    for (const Chosen& each : programs) {
      const auto* data = reinterpret_cast<const unsigned char*>(each.bytes.data());
      const std::size_t size = each.bytes.size();
      cl_program program =
          cl.clCreateProgramWithBinary(queue.context(), 1, &device, &size, &data, nullptr, nullptr);
      detail::check(cl.clBuildProgram(program, 1, &device, each.options.c_str(), nullptr, nullptr),
                    "build the binary");
      for (const bundle::Kernel& kernel : each.variant.kernels) {
        cl.clCreateKernel(program, kernel.name.c_str(), nullptr);
      }
    }
  });
}

/// Also shows that every kernel is there, and which images the prefix comes to.
std::string describe(const Words& paths, const std::string& image) {
  const Queue queue;
  std::size_t kernels = 0;
  std::string images;
  for (const std::string& path : paths) {
    const Bundle bundle = Bundle::open(path);
    const Program program{bundle, queue, Options{}.image(image)};
    for (const bundle::Kernel& kernel : bundle.state().contents.variants[0].kernels) {
      kernels += program.has_kernel(kernel.name) ? 1 : 0;
    }
    images += images.find(program.image()) == std::string::npos ? " " + program.image() : "";
  }
  return text("load %zu programs with %zu kernels from%s", paths.size(), kernels, images.c_str());
}

/// Removes the option and its value.
std::string take_option(Words& words, const std::string& name, const std::string& otherwise) {
  const auto found = std::find(words.begin(), words.end(), name);
  if (found == words.end() || found + 1 == words.end()) {
    return otherwise;
  }
  std::string value = found[1];
  words.erase(found, found + 2);
  return value;
}

void measure(Words paths) {
  const int runs = std::stoi(take_option(paths, "--runs", "3"));
  const std::string image = take_option(paths, "--image", "native");
  const bool separately = !paths.empty() && paths[0] == "--separately";
  const bool only_bare = !paths.empty() && paths[0] == "--bare";
  paths.erase(paths.begin(), paths.begin() + (separately || only_bare ? 1 : 0));
  if (paths.empty() || runs < 1) {
    throw std::runtime_error{
        "usage: start_up [--runs N] [--image NAME] [--separately | --bare] BUNDLE..."};
  }
  const std::string work = run_cold([&] { return describe(paths, image); });
  const auto over_processes = [&](const std::function<double(const Words&)>& load) {
    return [&, load] {
      const std::ptrdiff_t step = separately ? 1 : paths.end() - paths.begin();
      double seconds = 0;
      for (auto first = paths.begin(); first != paths.end(); first += step) {
        seconds += cold([&] { return load({first, first + step}); });
      }
      return seconds;
    };
  };
  const auto with_clpc = over_processes([&](const Words& group) { return load_all(group, image); });
  const Comparison bare =
      compare(5 * runs, with_clpc,
              over_processes([&](const Words& group) { return load_bare(group, image); }));
  const double goal = bundle::open_contents(paths[0]).format == bundle::Format::plain ? 1.1 : 1.3;
  print_row(work, "the driver's calls alone",
            text("%.2f×: %.1f ms and %.1f ms", bare.ratio, bare.subject * 1e3, bare.baseline * 1e3),
            text("%.1f×", goal), bare.ratio <= goal);
  if (only_bare) {
    return;
  }
  const Comparison source =
      compare(runs, over_processes([](const Words& group) { return load_all(group, "source"); }),
              with_clpc);
  print_row("the same", "from source",
            text("%.0f× faster: %.3f s and %.1f s", source.ratio, source.baseline, source.subject),
            "", true);
  const Comparison unused = compare(
      5 * runs, over_processes([&](const Words& group) { return load_all(group, image, false); }),
      with_clpc);
  print_row(
      "the same, before any kernel is used", "with all kernels",
      text("%.2f×: %.1f ms and %.1f ms", unused.ratio, unused.subject * 1e3, unused.baseline * 1e3),
      "", true);
}

}  // namespace
}  // namespace clpc::bench

int main(int argc, char** argv) {
  return clpc::bench::run([&] { clpc::bench::measure({argv + 1, argv + argc}); });
}

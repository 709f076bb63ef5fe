// Usage: start_up [--runs N] [--image NAME] [--separately] BUNDLE...
// The time to load every bundle and create all its kernels, from source and from machine code.
#include <cstdio>

#include "clpc/clpc.hpp"
#include "loading/conditions.hpp"
#include "measure.hpp"
#include "objects/shared_state.hpp"

namespace {

using clpc::bench::cold_median;

double load_all(const std::vector<std::string>& paths, const std::string& image) {
  const clpc::Queue queue;
  std::vector<clpc::Program> programs;
  programs.reserve(paths.size());
  return clpc::bench::seconds_for([&] {
    for (const std::string& path : paths) {
      programs.emplace_back(clpc::Bundle::open(path), queue, clpc::Options{}.image(image));
    }
  });
}

/// The limit: only the driver's calls, on bytes that were chosen, read and verified beforehand.
double load_bare(const std::vector<std::string>& paths, const std::string& prefix) {
  const clpc::Queue queue;
  const clpc::detail::Api& cl = clpc::detail::api();
  cl_device_id device = queue.device().native();
  double seconds = 0;
  for (const std::string& path : paths) {
    const clpc::format::Variant variant = clpc::format::open_contents(path).variants[0];
    const auto image =
        std::find_if(variant.images.begin(), variant.images.end(), [&](const auto& each) {
          return each.name.rfind(prefix, 0) == 0 && objection_to(each, clpc::detail::DeviceFacts::of(device)).empty();
        });
    const std::string bytes = image->payload.copy();
    const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
    const std::size_t size = bytes.size();
    seconds += clpc::bench::seconds_for([&] {
      cl_program program =
          cl.clCreateProgramWithBinary(queue.context(), 1, &device, &size, &data, nullptr, nullptr);
      clpc::detail::check(
          cl.clBuildProgram(program, 1, &device, image->options.c_str(), nullptr, nullptr),
          "build the binary");
      for (const clpc::format::Kernel& kernel : variant.kernels) {
        cl.clCreateKernel(program, kernel.name.c_str(), nullptr);
      }
    });
  }
  return seconds;
}

/// Also shows that every kernel is there, and which images the prefix comes to.
std::string describe(const std::vector<std::string>& paths, const std::string& image) {
  const clpc::Queue queue;
  std::size_t kernels = 0;
  std::string images;
  for (const std::string& path : paths) {
    const clpc::Bundle bundle = clpc::Bundle::open(path);
    const clpc::Program program{bundle, queue, clpc::Options{}.image(image)};
    for (const clpc::format::Kernel& kernel : bundle.state().contents.variants[0].kernels) {
      kernels += program.has_kernel(kernel.name) ? 1 : 0;
    }
    images += images.find(program.image()) == std::string::npos ? " " + program.image() : "";
  }
  return std::to_string(paths.size()) + " programs with " + std::to_string(kernels) +
         " kernels on " + queue.device().name() + " (" + queue.device().platform_name() +
         "), from" + images;
}

}  // namespace

int main(int argc, char** argv) try {
  std::vector<std::string> paths{argv + 1, argv + argc};
  int runs = 3;
  if (paths.size() >= 2 && paths[0] == "--runs") {
    runs = std::stoi(paths[1]);
    paths.erase(paths.begin(), paths.begin() + 2);
  }
  std::string image = "native";
  if (paths.size() >= 2 && paths[0] == "--image") {
    image = paths[1];
    paths.erase(paths.begin(), paths.begin() + 2);
  }
  const bool separately = !paths.empty() && paths[0] == "--separately";
  paths.erase(paths.begin(), paths.begin() + (separately ? 1 : 0));
  if (paths.empty() || runs < 1) {
    throw std::runtime_error{"usage: start_up [--runs N] [--image NAME] [--separately] BUNDLE..."};
  }
  const std::string subject = clpc::bench::run_cold([&] { return describe(paths, image); });
  double source = 0;
  double native = 0;
  double bare = 0;
  const std::ptrdiff_t step = separately ? 1 : paths.end() - paths.begin();
  for (auto first = paths.begin(); first != paths.end(); first += step) {
    const std::vector<std::string> group{first, first + step};
    source += cold_median(runs, [&] { return load_all(group, "source"); });
    native += cold_median(runs, [&] { return load_all(group, image); });
    bare += cold_median(runs, [&] { return load_bare(group, image); });
  }
  std::printf("%s\nDriver caches empty, %s, medians of %d:\n", subject.c_str(),
              separately ? "a process for each program" : "one process", runs);
  std::printf("  from source         %8.3f s\n", source);
  std::printf("  from those images   %8.3f s   %.0f times faster\n", native, source / native);
  std::printf("  the driver's calls  %8.3f s   clpc takes %.2f times that\n", bare, native / bare);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

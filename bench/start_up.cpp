// Usage: start_up [--runs N] BUNDLE...
// The time to load every bundle and create all its kernels, from source and from machine code.
#include <cstdio>

#include "clpc/clpc.hpp"
#include "measure.hpp"
#include "objects/shared_state.hpp"

namespace {

using clpc::bench::cold_median;

double load_all(const std::vector<std::string>& paths, const char* image) {
  const clpc::Queue queue;
  std::vector<clpc::Program> programs;
  programs.reserve(paths.size());
  return clpc::bench::seconds_for([&] {
    for (const std::string& path : paths) {
      programs.emplace_back(clpc::Bundle::open(path), queue, clpc::Options{}.image(image));
    }
  });
}

/// Also shows that every kernel is there, and which image "native" comes to.
std::string describe(const std::vector<std::string>& paths) {
  const clpc::Queue queue;
  std::size_t kernels = 0;
  std::string images;
  for (const std::string& path : paths) {
    const clpc::Bundle bundle = clpc::Bundle::open(path);
    const clpc::Program program{bundle, queue, clpc::Options{}.image("native")};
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
  if (paths.empty() || runs < 1) {
    throw std::runtime_error{"usage: start_up [--runs N] BUNDLE..."};
  }
  const std::string subject = clpc::bench::run_cold([&] { return describe(paths); });
  const double source = cold_median(runs, [&] { return load_all(paths, "source"); });
  const double native = cold_median(runs, [&] { return load_all(paths, "native"); });
  std::printf("%s\nDriver caches empty, medians of %d:\n", subject.c_str(), runs);
  std::printf("  from source         %8.3f s\n", source);
  std::printf("  from native images  %8.3f s   %.0f times faster\n", native, source / native);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

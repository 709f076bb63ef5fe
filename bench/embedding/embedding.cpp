// How long a host compiler takes over a 16 MB bundle, against the same bytes from `xxd -i`.
//
//   embedding [COMPILER [OPTION...]]
#include <filesystem>
#include <random>

#include "../command_cost.hpp"
#include "../pairs.hpp"
#include "bundle/contents.hpp"

namespace clpc::bench {
namespace {

constexpr std::size_t bundle_size = 16'000'000;

/// Its image is random, which makes the longest text.
void write_bundle() {
  base::write_file("k.cl", "kernel void k(global int* out) { *out = 1; }");
  cost_of({CLPC, "k.cl", "--no-cache", "-o", "k.clpb"});
  std::string bytes(bundle_size, '\0');
  std::mt19937 random{1};  // NOLINT(bugprone-random-generator-seed): each run has the same bytes.
  std::generate(bytes.begin(), bytes.end(), [&] { return static_cast<char>(random()); });
  bundle::Contents contents = bundle::open_contents("k.clpb");
  contents.variants[0].images[0].payload = bundle::Payload::of(std::move(bytes));
  base::write_file("k.clpb", write_contents(contents));
}

void measure(std::vector<std::string> compiler) {
  const process::ScratchFolder folder;
  std::filesystem::current_path(folder.path());
  write_bundle();
  cost_of({"xxd", "-i", "k.clpb", "xxd.cpp"});
  print("clpc writes the data file",
        cost_of({CLPC, "k.clpb", "-o", "k.hpp", "--data", "data.cpp"}));
  cost_of({CLPC, "k.clpb", "-o", "whole.hpp"});
  base::write_file("header.cpp",
                   "#include \"whole.hpp\"\nclpc::Bundle get() { return kernels::k::bundle(); }");

  compiler.insert(compiler.end(),
                  {"-std=c++17", "-O2", "-c", "-I", std::string{SOURCE_FOLDER} + "/runtime/include",
                   "-I", std::string{SOURCE_FOLDER} + "/base/include", ""});
  const auto compile = [&](const char* file, int runs) {
    compiler.back() = file;
    std::vector<Cost> costs;
    std::generate_n(std::back_inserter(costs), runs, [&] { return cost_of(compiler); });
    return median(costs);
  };
  const Cost baseline = compile("xxd.cpp", 1);
  print("xxd -i", baseline);
  for (const auto& [label, file] :
       {std::pair{"--data", "data.cpp"}, {"one header, with the launchers", "header.cpp"}}) {
    const Cost cost = compile(file, 5);
    print(label, cost);
    std::printf("  %.0f times faster, %.0f times by CPU\n", baseline.seconds / cost.seconds,
                baseline.processor_seconds / cost.processor_seconds);
  }
}

}  // namespace
}  // namespace clpc::bench

int main(int argc, char** argv) {
  return clpc::bench::run([&] {
    clpc::bench::measure(argc > 1 ? std::vector<std::string>{argv + 1, argv + argc}
                                  : std::vector<std::string>{"c++"});
  });
}

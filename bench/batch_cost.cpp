// Usage: batch_cost FILE.cl...
// Compiling files to headers of SPIR-V 1.4, against doing so by hand with Clang.
#include "command_cost.hpp"
#include "pairs.hpp"

namespace clpc::bench {
namespace {

using Words = std::vector<std::string>;

constexpr int rounds = 5;

/// Some files give Clang invalid SPIR-V, or none. The baseline is not held to that.
constexpr const char* by_hand = R"(
  jobs=$1 out=$2
  shift 2
  printf '%s\0' "$@" | xargs -0 -n 1 -P "$jobs" sh -c '
    name=$0/${1##*/}
    clang-22 -w -cl-std=CL1.2 --target=spirv64v1.4 -O2 -c "$1" -o "$name.spv" &&
      { spirv-val "$name.spv"; xxd -i "$name.spv" > "$name.h"; }
    true' "$out" > /dev/null 2>&1
  ls "$out"/*.h > /dev/null)";

void measure(const Words& files) {
  const auto with_clpc = [&](const char* jobs) {
    const process::ScratchFolder out;
    Words command{CLPC, "--no-cache", "-w", "-t", "spirv:1.4", "--emit", "hpp"};
    command.insert(command.end(), {"--out-dir", out.path(), "-j", jobs});
    command.insert(command.end(), files.begin(), files.end());
    return cost_of(command);
  };
  const auto with_clang = [&](const char* jobs) {
    const process::ScratchFolder out;
    Words command{"/bin/sh", "-c", by_hand, "sh", jobs, out.path()};
    command.insert(command.end(), files.begin(), files.end());
    return cost_of(command);
  };
  std::array<std::vector<Cost>, 4> costs;
  for (int i = 0; i < rounds; ++i) {
    costs[0].push_back(with_clpc("2"));
    costs[1].push_back(with_clang("1"));
    costs[2].push_back(with_clpc("1"));
    costs[3].push_back(with_clang("2"));
  }
  const Cost two = median(costs[0]);
  const Cost clang = median(costs[1]);
  print_row(text("%zu files to SPIR-V 1.4 headers, `-j2`", files.size()),
            "`clang -O2`, `spirv-val` and `xxd -i`, file after file",
            text("%.2f×: %.2f s and %.2f s (`-j1` %.2f s; the baseline two at a time %.2f s)",
                 two.seconds / clang.seconds, two.seconds, clang.seconds, median(costs[2]).seconds,
                 median(costs[3]).seconds),
            "0.25×", two.seconds <= 0.25 * clang.seconds);
  print_row("the same: peak memory of a job", "that `clang`",
            text("%.2f×: %.0f MB and %.0f MB", two.megabytes / clang.megabytes, two.megabytes,
                 clang.megabytes),
            "1.5×", two.megabytes <= 1.5 * clang.megabytes);
}

}  // namespace
}  // namespace clpc::bench

int main(int argc, char** argv) {
  return clpc::bench::run([&] { clpc::bench::measure({argv + 1, argv + argc}); });
}

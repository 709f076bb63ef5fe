// Usage: check_speed FILE.cl...
// Compares one `clpc check` of the files with `clang -fsyntax-only` on them, file after file.
#include "../command_cost.hpp"
#include "../pairs.hpp"

int main(int argc, char** argv) {
  using namespace clpc::bench;
  return run([&] {
    if (argc < 2) {
      throw std::runtime_error{"usage: check_speed FILE.cl..., with clang-22 on PATH"};
    }
    std::vector<std::string> clang{
        "/bin/sh", "-ec",
        R"(for file; do clang-22 -fsyntax-only --target=spirv64 -cl-std=CL1.2 "$file"; done)",
        "sh"};
    std::vector<std::string> check{CLPC, "check"};
    clang.insert(clang.end(), argv + 1, argv + argc);
    check.insert(check.end(), argv + 1, argv + argc);
    const Comparison times =
        compare(9, [&] { return cost_of(check).seconds; }, [&] { return cost_of(clang).seconds; });
    std::printf("clpc check takes %.2f of clang's time: %.3f s and %.3f s\n", times.ratio,
                times.subject, times.baseline);
  });
}

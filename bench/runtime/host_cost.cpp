// Usage: host_cost
// What clpc costs a host program: the time to compile a file, and its size.
#include <filesystem>

#include "../command_cost.hpp"
#include "../pairs.hpp"
#include "base/text.hpp"

namespace {

using Words = std::vector<std::string>;

constexpr const char* with_clpc = R"(#include <cstdio>
#include "six.hpp"
int main() try {
  clpc::Queue queue;
  kernels::six::Program program{queue};
  clpc::Buffer<int> out{queue, std::vector{1}};
  program.six(queue, 1, out, out, out, 1, 2, 3.0F);
  return out.read(queue)[0];
} catch (const std::exception& error) { return std::puts(error.what()); }
)";

constexpr const char* without_clpc = R"(#include <cstdio>
#include <stdexcept>
#include <vector>
int main(int count, char**) try {
  return std::vector<int>(count).at(1);
} catch (const std::exception& error) { return std::puts(error.what()); }
)";

/// Gives the processor time that the compiler took.
double compile(Words arguments) {
  arguments.insert(
      arguments.begin(),
      {COMPILER, "-std=c++17", "-O2", "-I", std::string{SOURCE_FOLDER} + "/runtime/include", "-I",
       std::string{SOURCE_FOLDER} + "/base/include", "-I", GENERATED_HEADERS});
  return clpc::bench::cost_of(arguments).processor_seconds;
}

void time_headers(const clpc::process::ScratchFolder& folder) {
  const auto including = [&](const std::string& header) {
    return [&, header] {
      clpc::base::write_file(folder / "host.cpp", "#include <" + header + ">\n");
      return compile({"-DCL_HPP_TARGET_OPENCL_VERSION=300", "-c", folder / "host.cpp", "-o",
                      folder / "host.o"});
    };
  };
  const auto times = clpc::bench::compare(11, including("six.hpp"), including("CL/opencl.hpp"));
  clpc::bench::print_row("compile a file that includes a generated header",
                         "one that includes `opencl.hpp`",
                         clpc::bench::text("%.2f×: %.0f ms and %.0f ms", times.ratio,
                                           times.subject * 1e3, times.baseline * 1e3),
                         "0.5×", times.ratio <= 0.5);
}

void weigh_runtime(const clpc::process::ScratchFolder& folder) {
  const auto size_of = [&](const char* source, Words arguments) {
    clpc::base::write_file(folder / "main.cpp", source);
    arguments.insert(arguments.begin(), {folder / "main.cpp", "-s", "-o", folder / "main"});
    compile(arguments);
    return static_cast<double>(std::filesystem::file_size(folder / "main"));
  };
  const auto added = [&](const char* options) {
    // Both programs get the bundle. Where the linker drops it from one, its few KB count.
    Words arguments = clpc::base::split(options);
    arguments.insert(arguments.end(), {GENERATED_HEADERS "/six.hpp.cpp", "-pthread"});
    const double without = size_of(without_clpc, arguments);
    arguments.insert(arguments.end(), {LIBRARY, "-ldl"});
    return (size_of(with_clpc, arguments) - without) / 1000;
  };
  const double plain = added("");
  clpc::bench::print_row(
      "what the runtime adds to a stripped program", "",
      clpc::bench::text(
          "%.0f KB (%.0f KB with `--gc-sections`; %.0f KB with a static C++ library too)", plain,
          added("-Wl,--gc-sections"), added("-Wl,--gc-sections -static-libstdc++ -static-libgcc")),
      "450 KB", plain < 450);
}

}  // namespace

int main() {
  return clpc::bench::run([] {
    const clpc::process::ScratchFolder folder;
    time_headers(folder);
    weigh_runtime(folder);
  });
}

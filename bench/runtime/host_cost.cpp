// Usage: host_cost
// What clpc costs a host program: the time to compile a file, and its size.
#include <sys/resource.h>

#include <filesystem>

#include "pairs.hpp"
#include "system/text.hpp"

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
  const auto so_far = [] {
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    return double(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           double(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
  };
  arguments.insert(arguments.begin(),
                   {COMPILER, "-std=c++17", "-O2", "-I", PUBLIC_HEADERS, "-I", GENERATED_HEADERS});
  const double before = so_far();
  const clpc::process::Outcome outcome = clpc::process::run_program(arguments);
  if (!outcome.succeeded()) {
    throw std::runtime_error{outcome.output + outcome.accident};
  }
  return so_far() - before;
}

void time_headers(const clpc::process::ScratchFolder& folder) {
  const auto including = [&](const std::string& header) {
    return [&, header] {
      clpc::detail::write_file(folder / "host.cpp", "#include <" + header + ">\n");
      return compile({"-DCL_HPP_TARGET_OPENCL_VERSION=300", "-c", folder / "host.cpp", "-o",
                      folder / "host.o"});
    };
  };
  const auto times = clpc::bench::compare(11, including("six.hpp"), including("CL/opencl.hpp"));
  std::printf("A file with a generated header, against one with opencl.hpp (medians of 11):\n");
  std::printf("  %.0f ms and %.0f ms of processor time   ratio %.3f\n", times.subject * 1e3,
              times.baseline * 1e3, times.ratio);
}

void weigh_runtime(const clpc::process::ScratchFolder& folder) {
  const auto size_of = [&](const char* source, Words arguments) {
    clpc::detail::write_file(folder / "main.cpp", source);
    arguments.insert(arguments.begin(), {folder / "main.cpp", "-s", "-o", folder / "main"});
    compile(arguments);
    return static_cast<double>(std::filesystem::file_size(folder / "main"));
  };
  std::printf("What the runtime adds to a stripped program:\n");
  for (const char* options :
       {"", "-Wl,--gc-sections", "-Wl,--gc-sections -static-libstdc++ -static-libgcc"}) {
    // Both programs get the bundle. Where the linker drops it from one, its few KB count.
    Words arguments = clpc::detail::split(options);
    arguments.insert(arguments.end(), {GENERATED_HEADERS "/six.hpp.cpp", "-pthread"});
    const double without = size_of(without_clpc, arguments);
    arguments.insert(arguments.end(), {LIBRARY, "-ldl"});
    std::printf("  %6.1f KB   %s\n", (size_of(with_clpc, arguments) - without) / 1000, options);
  }
}

}  // namespace

int main() {
  return clpc::bench::run([] {
    const clpc::process::ScratchFolder folder;
    time_headers(folder);
    weigh_runtime(folder);
  });
}

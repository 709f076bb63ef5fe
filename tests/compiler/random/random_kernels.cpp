// Long runs of random programs. Compiling and comparing are apart, so that they can be on two
// machines.
#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <thread>

#include "base/process/child.hpp"
#include "base/process/scratch.hpp"
#include "base/text.hpp"
#include "compiler/random/comparison.hpp"
#include "compiler/random/generator.hpp"
#include "compiler/random/macro_programs.hpp"
#include "compiler/random/reducer.hpp"

namespace clpc::test::random {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

constexpr const char* usage = R"(usage:
  random_kernels compile DIR FIRST_SEED COUNT [OPTION...]   writes DIR/SEED.cl and DIR/SEED.clpb
  random_kernels macros DIR FIRST_SEED COUNT [OPTION...]    the same, for programs about macros
  random_kernels compare DIR IMAGE...                       on the device that CLPC_DEVICE selects
  random_kernels reduce FILE.cl IMAGE [OPTION...]           prints a smaller program that differs too
The options are clpc's. With -cl-std=CL3.0, programs have generic pointers.)";

const unsigned cores = std::max(std::thread::hardware_concurrency(), 1U);

Words compile_command(const std::string& folder, const Words& files, const Words& options) {
  Words command{CLPC,   "-w", "--no-cache",         "--emit", "clpb", "--out-dir",
                folder, "-j", std::to_string(cores)};
  command.insert(command.end(), files.begin(), files.end());
  command.insert(command.end(), options.begin(), options.end());
  return command;
}

/// Twice, since a compiler that reads unset memory gives other bytes each time.
int compile(const std::string& folder, unsigned first, unsigned count, Words options,
            bool about_macros) {
  if (about_macros) {
    options.insert(options.end(), macro_options.begin(), macro_options.end());
  }
  const bool has_generic = std::count(options.begin(), options.end(), "-cl-std=CL3.0") != 0;
  fs::create_directories(folder);
  Words files;
  for (unsigned seed = first; seed < first + count; ++seed) {
    files.push_back(folder + "/" + std::to_string(seed) + ".cl");
    const MacroProgram program =
        about_macros ? generate_with_macros(seed) : MacroProgram{generate(seed, has_generic), {}};
    base::write_file(files.back(), program.source);
    for (const auto& [name, text] : program.headers) {
      base::write_file(fs::path{folder} / name, text);
    }
  }
  const process::ScratchFolder again;
  for (const std::string& output : {folder, again.path()}) {
    process::run_program(compile_command(output, files, options)).take(std::cerr, "clpc");
  }
  unsigned unstable = 0;
  for (const std::string& file : files) {
    const fs::path bundle = fs::path{file}.replace_extension(".clpb");
    if (base::read_file(bundle) != base::read_file(again / bundle.filename())) {
      std::cout << file << ": two compiles differ\n";
      ++unstable;
    }
  }
  std::cout << count << " programs compiled, " << unstable << " to other bytes the second time\n";
  return unstable == 0 ? 0 : 1;
}

/// Empty if all images agree with the source. Loads a driver, so it is for a child.
std::string describe_difference(const std::string& path, const Words& images, std::ostream& log) {
  const Verdict verdict = compare_with_source(Bundle::open(path), Queue{}, images);
  if (verdict.driver_disagrees_with_itself) {
    log << path << ": the driver's optimiser changes the source's values\n";
  }
  if (!verdict.passed_over.empty()) {
    log << path << ": the device does not meet what its images assumed\n";
  }
  return verdict.wrong.empty() ? "" : "other values from " + base::join(verdict.wrong, " and ");
}

/// Counts the programs that differ. A child takes `batch` of them, since a driver is slow to start.
/// If it crashes, they are taken singly.
unsigned count_differences(const Words& paths, const Words& images, std::size_t batch) {
  const auto batch_of = [&](std::size_t task) {
    const auto at = [&](std::size_t index) {
      return paths.begin() + static_cast<std::ptrdiff_t>(std::min(index * batch, paths.size()));
    };
    return Words{at(task), at(task + 1)};
  };
  unsigned differences = 0;
  Words suspects;
  process::Pool{cores}.run(
      (paths.size() + batch - 1) / batch,
      [&](std::size_t task) {
        return process::forked([&, task](std::ostream& log) {
          const rlimit seconds{300, 300};
          setrlimit(RLIMIT_CPU, &seconds);
          std::string lines;
          for (const std::string& path : batch_of(task)) {
            const std::string difference = describe_difference(path, images, log);
            lines += difference.empty() ? "" : base::join({path, difference}, ": ") + "\n";
          }
          return lines;
        });
      },
      [&](std::size_t task, const process::Outcome& outcome) {
        if (outcome.succeeded()) {
          std::cout << outcome.output << outcome.result << std::flush;
          differences += std::count(outcome.result.begin(), outcome.result.end(), '\n');
        } else if (batch > 1) {
          const Words failed = batch_of(task);
          suspects.insert(suspects.end(), failed.begin(), failed.end());
        } else {
          std::cout << outcome.output << paths[task] << ": " << outcome.accident << outcome.result
                    << '\n';
          ++differences;
        }
      });
  return differences + (suspects.empty() ? 0 : count_differences(suspects, images, 1));
}

int compare(const std::string& folder, const Words& images) {
  Words paths;
  for (const fs::directory_entry& entry : fs::directory_iterator{folder}) {
    if (entry.path().extension() == ".clpb") {
      paths.push_back(entry.path());
    }
  }
  std::sort(paths.begin(), paths.end());
  const unsigned differences = count_differences(paths, images, 20);
  std::cout << paths.size() << " programs compared, " << differences << " with a difference\n";
  return differences == 0 && !paths.empty() ? 0 : 1;
}

int print_reduced(const std::string& file, const std::string& image, const Words& options) {
  const process::ScratchFolder scratch;
  const auto fault_of = [&](const std::string& program) {
    base::write_file(scratch / "k.cl", program);
    if (!process::run_program(compile_command(scratch.path(), {scratch / "k.cl"}, options))
             .succeeded()) {
      return std::string{};
    }
    const process::Outcome outcome = process::Child{process::forked([&](std::ostream& log) {
                                       return describe_difference(scratch / "k.clpb", {image}, log);
                                     })}.wait(std::chrono::seconds{120});
    return outcome.accident + outcome.result.substr(0, outcome.result.find('\n'));
  };
  const std::string fault = fault_of(base::read_file(file));
  if (fault.empty()) {
    throw std::runtime_error{"'" + file + "' does not compile, or shows no difference"};
  }
  std::cout << reduce(base::read_file(file),
                      [&](const std::string& program) { return fault_of(program) == fault; });
  return 0;
}

int run(const Words& words) {
  setenv("CLPC_CACHE_DIR", "", 1);
  if (words.size() >= 4 && (words[0] == "compile" || words[0] == "macros")) {
    return compile(words[1], std::stoul(words[2]), std::stoul(words[3]),
                   {words.begin() + 4, words.end()}, words[0] == "macros");
  }
  if (words.size() >= 3 && words[0] == "compare") {
    return compare(words[1], {words.begin() + 2, words.end()});
  }
  if (words.size() >= 3 && words[0] == "reduce") {
    return print_reduced(words[1], words[2], {words.begin() + 3, words.end()});
  }
  throw std::runtime_error{usage};
}

}  // namespace
}  // namespace clpc::test::random

int main(int argc, char** argv) try {
  return clpc::test::random::run({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}

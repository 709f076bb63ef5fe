// Usage: application_speed IMAGE BUNDLE...
// Times every kernel of the bundles from the image, a name or a prefix such as `nvidia`, and from
// source. The arguments are made up, so some kernels cannot run.
#include <unistd.h>

#include <cmath>
#include <sstream>

#include "../pairs.hpp"
#include "arguments.hpp"
#include "bundle/contents.hpp"
#include "runtime/opencl/live_device.hpp"

namespace clpc::bench {
namespace {

constexpr int rounds = 21;
constexpr unsigned seconds_for_a_launch = 2;
/// Tells a result from what else a driver prints.
constexpr std::string_view mark = "timed ";

struct Subject {
  std::string bundle;
  std::string kernel;
};

/// The share of values that differ by more than 0.1%.
double differing(const std::vector<float>& left, const std::vector<float>& right) {
  double count = 0;
  for (std::size_t i = 0; i < left.size(); ++i) {
    const bool agree = left[i] == right[i] || (std::isnan(left[i]) && std::isnan(right[i])) ||
                       std::abs(left[i] - right[i]) <= 1e-3F * std::max(1.0F, std::abs(left[i]));
    count += agree ? 0 : 1;
  }
  return count / static_cast<double>(std::max<std::size_t>(left.size(), 1));
}

/// Prints a line for each kernel from `next` on, until one fails.
void time_kernels(const std::vector<Subject>& subjects, std::size_t next,
                  const std::string& image) {
  const Queue queue;
  Arguments arguments{queue,
                      detail::LiveDevice::of(queue.device().native()).is_gpu() ? 2048U : 128U};
  while (next < subjects.size()) {
    const std::string& path = subjects[next].bundle;
    alarm(0);
    const Bundle bundle = Bundle::open(path);
    const Program source{bundle, queue,
                         Options{}.image("source").build_options("-cl-kernel-arg-info")};
    const Program other{bundle, queue, Options{}.image(image)};
    for (; next < subjects.size() && subjects[next].bundle == path; ++next) {
      cl_kernel from_source = source.kernel(subjects[next].kernel);
      cl_kernel from_image = other.kernel(subjects[next].kernel);
      const auto run = [&](cl_kernel kernel) {
        arguments.set(kernel, from_source);
        alarm(seconds_for_a_launch);
        return arguments.launch(kernel);
      };
      const auto results_of = [&](cl_kernel kernel) {
        try {
          run(kernel);
          return arguments.results();
        } catch (const Error& error) {
          throw Error{"from " + (kernel == from_source ? source : other).image() + ", " +
                      error.what()};
        }
      };
      const std::vector<float> expected = results_of(from_source);
      const double share = differing(expected, results_of(from_image));
      const double own_share = differing(expected, results_of(from_source));
      const Comparison times =
          compare(rounds, [&] { return run(from_image); }, [&] { return run(from_source); });
      std::printf(
          "timed %.3f× of %.1f µs; %.1f%% of the values differ, and %.1f%% between runs of the "
          "source\n",
          times.ratio, times.baseline * 1e6, share * 100, own_share * 100);
      std::fflush(stdout);
    }
  }
}

/// A kernel that faults spoils its context, so a new process takes over after it.
std::vector<double> ratios_of(const std::vector<Subject>& subjects, const std::string& image) {
  std::vector<double> ratios;
  for (std::size_t next = 0; next < subjects.size(); ++next) {
    const process::Outcome outcome = process::Child{process::forked([&](std::ostream&) {
                                       time_kernels(subjects, next, image);
                                       return std::string{};
                                     })}.wait();
    std::istringstream lines{outcome.output};
    for (std::string line; std::getline(lines, line);) {
      if (line.rfind(mark, 0) == 0) {
        line.erase(0, mark.size());
        std::printf("%-48s %s\n", subjects[next++].kernel.c_str(), line.c_str());
        ratios.push_back(std::stod(line));
      }
    }
    if (!outcome.succeeded()) {
      std::printf("%-48s did not run: %s%s\n", subjects[next].kernel.c_str(),
                  outcome.accident.c_str(), outcome.result.c_str());
    }
  }
  return ratios;
}

void measure(const std::vector<std::string>& words) {
  if (words.size() < 2) {
    throw std::runtime_error{"usage: application_speed IMAGE BUNDLE..."};
  }
  std::vector<Subject> subjects;
  for (auto path = words.begin() + 1; path != words.end(); ++path) {
    const bundle::Contents contents = bundle::open_contents(*path);
    for (const bundle::Kernel& kernel : contents.variants[0].kernels) {
      subjects.push_back({*path, kernel.name});
    }
  }
  const std::vector<double> ratios = ratios_of(subjects, words[0]);
  if (ratios.empty()) {
    throw std::runtime_error{"no kernel ran"};
  }
  double logarithms = 0;
  for (const double ratio : ratios) {
    logarithms += std::log(ratio);
  }
  const double mean = std::exp(logarithms / static_cast<double>(ratios.size()));
  const double worst = *std::max_element(ratios.begin(), ratios.end());
  print_row(text("%zu of %zu kernels from %s", ratios.size(), subjects.size(), words[0].c_str()),
            "from source", text("geometric mean %.3f×, at worst %.2f×", mean, worst),
            "1.0× and 1.1×", mean <= 1.0 && worst <= 1.1);
}

}  // namespace
}  // namespace clpc::bench

int main(int argc, char** argv) {
  return clpc::bench::run([&] { clpc::bench::measure({argv + 1, argv + argc}); });
}

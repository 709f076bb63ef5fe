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
constexpr unsigned seconds_for_a_kernel = 10;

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
      alarm(seconds_for_a_kernel);
      cl_kernel from_source = source.kernel(subjects[next].kernel);
      cl_kernel from_image = other.kernel(subjects[next].kernel);
      const auto results_of = [&](cl_kernel kernel) {
        arguments.set(kernel, from_source);
        arguments.launch(kernel);
        return arguments.results();
      };
      const double share = differing(results_of(from_source), results_of(from_image));
      const auto timer = [&](cl_kernel kernel) {
        return [&, kernel] {
          arguments.set(kernel, from_source);
          return arguments.launch(kernel);
        };
      };
      const Comparison times = compare(rounds, timer(from_image), timer(from_source));
      std::printf("timed %f %f %f\n", times.ratio, times.baseline * 1e6, share * 100);
      std::fflush(stdout);
    }
  }
}

/// A kernel that faults spoils its context, so a new process takes over after it.
std::vector<double> ratios_of(const std::vector<Subject>& subjects, const std::string& image) {
  std::vector<double> ratios;
  for (std::size_t next = 0; next < subjects.size(); ++next) {
    const process::Outcome outcome = process::Child{[&](std::ostream&) {
                                       time_kernels(subjects, next, image);
                                       return std::string{};
                                     }}.wait();
    std::istringstream lines{outcome.output};
    for (std::string line; std::getline(lines, line);) {
      std::istringstream words{line};
      std::string mark;
      double ratio = 0;
      double microseconds = 0;
      double percent = 0;
      if (words >> mark >> ratio >> microseconds >> percent && mark == "timed") {
        std::printf("%-48s %.3f× of %8.1f µs; %.1f%% of the values differ\n",
                    subjects[next++].kernel.c_str(), ratio, microseconds, percent);
        ratios.push_back(ratio);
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

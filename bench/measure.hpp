// What the benchmarks share.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <string>
#include <vector>

#include "process/child.hpp"
#include "process/scratch.hpp"

namespace clpc::bench {

template <class Action>
double seconds_for(Action action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
}

inline double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

/// Runs the work in a new process that keeps every cache in the folder. The caller must not have
/// loaded a driver.
inline std::string run_with_caches(const std::string& folder,
                                   const std::function<std::string()>& work) {
  process::Child child{[&](std::ostream&) {
    for (const char* variable :
         {"POCL_CACHE_DIR", "CUDA_CACHE_PATH", "XDG_CACHE_HOME", "CLPC_CACHE_DIR", "HOME"}) {
      setenv(variable, folder.c_str(), 1);
    }
    return work();
  }};
  return child.wait().take(std::cerr, "the driver");
}

/// As a first run on a new machine would, with every cache empty.
inline std::string run_cold(const std::function<std::string()>& work) {
  return run_with_caches(process::ScratchFolder{}.path(), work);
}

template <class... Values>
std::string text(const char* format, Values... values) {
  std::string result(std::snprintf(nullptr, 0, format, values...), '\0');
  std::snprintf(result.data(), result.size() + 1, format, values...);
  return result;
}

/// A line of the table that table.sh gathers.
inline void print_row(const std::string& work, const std::string& against, const std::string& found,
                      const std::string& reach, bool holds) {
  const char* verdict = holds ? "yes" : "NO";
  std::cout << "| " << work << " | " << against << " | " << found << " | " << reach << " | "
            << (reach.empty() ? "" : verdict) << " |\n"
            << std::flush;
}

/// The median of what `measure` gives in that many cold runs.
inline double cold_median(int runs, const std::function<double()>& measure) {
  std::vector<double> values;
  values.reserve(runs);
  for (int i = 0; i < runs; ++i) {
    values.push_back(std::stod(run_cold([&] { return std::to_string(measure()); })));
  }
  return median(values);
}

}  // namespace clpc::bench

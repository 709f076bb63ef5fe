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

#include "base/process/child.hpp"
#include "base/process/scratch.hpp"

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

/// Runs a program, and gives all that it printed. Throws with that if it fails.
inline std::string output_of(const std::vector<std::string>& command) {
  process::Outcome outcome = process::run_program(command);
  if (!outcome.succeeded()) {
    throw std::runtime_error{outcome.failure_text(command[0])};
  }
  return std::move(outcome.output);
}

/// These two hold for the processes that start afterwards.
inline void keep_drivers_cache_in(const std::string& folder) {
  setenv("POCL_CACHE_DIR", folder.c_str(), 1);
  setenv("CUDA_CACHE_PATH", folder.c_str(), 1);
}

inline void keep_caches_in(const std::string& folder) {
  keep_drivers_cache_in(folder);
  for (const char* variable : {"XDG_CACHE_HOME", "CLPC_CACHE_DIR", "HOME"}) {
    setenv(variable, folder.c_str(), 1);
  }
}

/// Runs the work in a new process with every cache empty, as a first run on a new machine would.
/// The caller must not have loaded a driver.
inline std::string run_cold(const std::function<std::string()>& work) {
  const process::ScratchFolder folder;
  process::Child child{process::forked([&](std::ostream&) {
    keep_caches_in(folder.path());
    return work();
  })};
  return child.wait().take(std::cerr, "the driver");
}

template <class... Values>
std::string text(const char* format, Values... values) {
  std::string result(std::snprintf(nullptr, 0, format, values...), '\0');
  std::snprintf(result.data(), result.size() + 1, format, values...);
  return result;
}

/// A line of the table that table.sh gathers.
inline void print_row(const std::string& work, const std::string& against, const std::string& found,
                      const std::string& goal, bool holds) {
  const char* verdict = holds ? "yes" : "NO";
  std::cout << "| " << work << " | " << against << " | " << found << " | " << goal << " | "
            << (goal.empty() ? "" : verdict) << " |\n"
            << std::flush;
}

}  // namespace clpc::bench

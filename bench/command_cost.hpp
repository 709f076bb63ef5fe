// What a command and the programs that it starts take of the machine.
#pragma once

#include <sys/resource.h>

#include <sstream>

#include "measure.hpp"

namespace clpc::bench {

struct Cost {
  double seconds = 0;
  double processor_seconds = 0;
  /// Of the largest process, in millions of bytes.
  double megabytes = 0;
};

/// Throws if the command fails.
inline Cost cost_of(const std::vector<std::string>& command) {
  // In a process of its own, whose children are only this command's.
  process::Child child{process::forked([&](std::ostream& log) {
    const double seconds =
        seconds_for([&] { process::run_program(command).take(log, command[0]); });
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    const auto microseconds = (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1'000'000 +
                              usage.ru_utime.tv_usec + usage.ru_stime.tv_usec;
    return std::to_string(seconds) + " " + std::to_string(static_cast<double>(microseconds) / 1e6) +
           " " + std::to_string(static_cast<double>(usage.ru_maxrss) * 1024 / 1e6);
  })};
  Cost cost;
  std::istringstream{child.wait().take(std::cerr, command[0])} >> cost.seconds >>
      cost.processor_seconds >> cost.megabytes;
  return cost;
}

inline Cost median(const std::vector<Cost>& costs) {
  Cost result;
  for (double Cost::* figure : {&Cost::seconds, &Cost::processor_seconds, &Cost::megabytes}) {
    std::vector<double> values;
    for (const Cost& cost : costs) {
      values.push_back(cost.*figure);
    }
    result.*figure = median(values);
  }
  return result;
}

inline void print(const std::string& label, const Cost& cost) {
  std::printf("%-34s %7.2f s %7.2f s CPU %6.0f MB\n", label.c_str(), cost.seconds,
              cost.processor_seconds, cost.megabytes);
}

}  // namespace clpc::bench

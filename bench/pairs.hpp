#pragma once

#include <cstdio>

#include "measure.hpp"

namespace clpc::bench {

struct Comparison {
  double subject;
  double baseline;
  /// The median of the rounds' ratios, on which a change in the machine's load has little effect.
  double ratio;
};

/// Each of the two gives a time. They take turns, also at going first.
template <class Subject, class Baseline>
Comparison compare(int rounds, const Subject& subject, const Baseline& baseline) {
  std::vector<double> subjects(rounds);
  std::vector<double> baselines(rounds);
  std::vector<double> ratios(rounds);
  for (int i = 0; i < rounds; ++i) {
    if (i % 2 == 0) {
      subjects[i] = subject();
      baselines[i] = baseline();
    } else {
      baselines[i] = baseline();
      subjects[i] = subject();
    }
    ratios[i] = subjects[i] / baselines[i];
  }
  return {median(subjects), median(baselines), median(ratios)};
}

/// What `measure` gives in a new process, with every cache empty.
inline double cold(const std::function<double()>& measure) {
  return std::stod(run_cold([&] { return text("%.9f", measure()); }));
}

/// Runs `main`'s work, and reports what it throws.
template <class Work>
int run(Work work) {
  try {
    work();
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}

}  // namespace clpc::bench

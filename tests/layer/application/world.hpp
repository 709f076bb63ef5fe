// A few random programs, their files and their options. They need not compile.
#pragma once

#include <random>
#include <string>
#include <vector>

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_{seed} {}

  std::size_t below(std::size_t count) { return engine_() % count; }

  template <class List>
  auto& pick(List& list) {
    return list[below(list.size())];
  }

 private:
  std::mt19937 engine_;
};

struct World {
  /// Each has a kernel `k` that writes one `int`.
  std::vector<std::string> sources;
  std::vector<std::string> options;
  /// For `clCompileProgram`: names and texts.
  std::vector<std::pair<std::string, std::string>> headers;
};

/// Writes its files below the current folder.
World make_world(unsigned seed);

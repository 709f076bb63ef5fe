// Why a program is not in a recording that has one much like it.
#pragma once

#include "recording/files/recorded.hpp"

namespace clpc::recording {

struct Nearest {
  /// Empty if no program is like it.
  std::string key;
  /// The first option or line that differs, as a sentence.
  std::string difference;
  /// Those of the wanted program, as far as they can be told.
  std::vector<std::string> kernels;
};

/// Leaves out whatever cannot be read.
std::vector<Recorded> read_all(const std::vector<std::string>& folders);

Nearest find_nearest(const std::vector<Recorded>& recorded, const Recipe& wanted);

}  // namespace clpc::recording

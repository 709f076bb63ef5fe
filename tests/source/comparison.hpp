// The two properties of include trees, seen from outside clpc.
//
// 1. The source image gives Clang's preprocessor the same tokens as the user's files, for any
//    device. With a macro that the build was not given, it does so or fails, but for
//    which of a header's paths `__FILE__` gives.
// 2. After one change to an input, a command gives the same outputs, messages and status with the
//    cache as without.
#pragma once

#include <map>

#include "source/command.hpp"

namespace clpc::test::includes {

struct Findings {
  /// By seed. The first word is the kind: "illegal", "refused", "image" or "cache".
  std::map<unsigned, std::string> faults;
  /// A difference in the messages or the status, which belong to the whole command.
  std::string command_fault;
  /// The trees for which no input changed, and how many of those came from the cache.
  unsigned unchanged = 0;
  unsigned hits = 0;
  /// Images that failed to preprocess with the user's macros, as they may.
  unsigned declined = 0;
  /// Trees that clpc refused, as it may those of a few odd kinds.
  unsigned refused = 0;
};

/// The seeds must be of one batch. Leaves in `folder` the files as they are after the change, and
/// "steps.txt", which says what was run.
Findings compare(const std::string& compiler, const std::vector<unsigned>& seeds,
                 const Words& without, const std::string& folder);

}  // namespace clpc::test::includes

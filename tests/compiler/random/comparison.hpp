// Running a generated program from its images and from its source.
#pragma once

#include <string>
#include <vector>

#include "clpc/clpc.hpp"

namespace clpc::test::random {

struct Verdict {
  /// The images whose values differ from the source's.
  std::vector<std::string> wrong;
  /// Those that assumed something of the device's macros which does not hold.
  std::vector<std::string> passed_over;
  /// The driver gets other values from the source with its optimiser than without. Then it is the
  /// latter that the images were compared with.
  bool driver_disagrees_with_itself = false;
};

/// Throws if an image does not load for any other reason.
Verdict compare_with_source(const Bundle& bundle, const Queue& queue,
                            const std::vector<std::string>& images);

}  // namespace clpc::test::random

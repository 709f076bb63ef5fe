// `--max-registers`, `--max-spill` and `--min-occupancy`, which let a build catch a regression.
#pragma once

#include <optional>
#include <ostream>

#include "bundle/contents.hpp"

namespace clpc::compiler {

struct Budget {
  std::optional<std::uint64_t> max_registers;
  std::optional<std::uint64_t> max_spill;
  /// In percent.
  std::optional<std::uint64_t> min_occupancy;
};

/// Throws, after a line for each, if a kernel is over the budget or has too many registers to
/// launch with its own size. Also throws if no image has the figures that the budget is about.
void require_within(const Budget& budget, const bundle::Contents& contents, std::ostream& log);

}  // namespace clpc::compiler

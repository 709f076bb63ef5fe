// How many work-items of a kernel a GPU's compute unit holds at once, over the most that it could.
#pragma once

#include <optional>

#include "bundle/contents.hpp"

namespace clpc::compiler {

struct Occupancy {
  /// NVIDIA's warps on a multiprocessor, or AMD's waves on a SIMD. Zero if it cannot launch.
  std::uint64_t waves = 0;
  std::uint64_t most_waves = 1;
  /// In work-items.
  std::uint64_t group_size = 0;
  /// "registers", "scalar registers", "local memory" or "work-group size". Empty at 100%.
  std::string limit = {};

  std::uint64_t percent() const { return waves * 100 / most_waves; }
  /// "50% in groups of 256, limited by registers"
  std::string text() const;
};

/// Zero if the tool did not report it.
std::uint64_t figure_of(const bundle::KernelUsage& usage, const std::string& name);

/// The lowest over the sizes that the kernel requires or declares, or else in
/// groups of 256. Nothing unless the image is for an `nvidia:` or `amd:` target.
std::optional<Occupancy> occupancy_of(const bundle::KernelUsage& usage, const bundle::Image& image,
                                      const bundle::Variant& variant);

}  // namespace clpc::compiler

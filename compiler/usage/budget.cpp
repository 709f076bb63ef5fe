#include "compiler/usage/budget.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/failure.hpp"
#include "bundle/definitions.hpp"
#include "compiler/usage/occupancy.hpp"

namespace clpc::compiler {
namespace {

std::vector<std::string> excesses(const Budget& budget, const bundle::KernelUsage& usage,
                                  const std::optional<Occupancy>& occupancy) {
  std::vector<std::string> found;
  const std::uint64_t registers = figure_of(usage, "registers");
  const std::uint64_t spill = figure_of(usage, "spill_bytes");
  if (budget.max_registers && registers > *budget.max_registers) {
    found.push_back(fmt::format("uses {} registers, and --max-registers is {}", registers,
                                *budget.max_registers));
  }
  if (budget.max_spill && spill > *budget.max_spill) {
    found.push_back(
        fmt::format("spills {} bytes, and --max-spill is {}", spill, *budget.max_spill));
  }
  if (occupancy && occupancy->waves == 0 && occupancy->limit == "registers") {
    found.push_back(fmt::format(
        "uses {} registers, with which a group of {} cannot launch; use a smaller group", registers,
        occupancy->group_size));
  } else if (occupancy && budget.min_occupancy && occupancy->percent() < *budget.min_occupancy) {
    found.push_back(fmt::format("has an occupancy of {}, and --min-occupancy is {}",
                                occupancy->text(), *budget.min_occupancy));
  }
  return found;
}

/// A budget that nothing is measured against would always be met.
void require_figures(const Budget& budget, const bundle::Contents& contents) {
  bool has_usage = false;
  bool has_occupancy = false;
  for (const bundle::Variant& variant : contents.variants) {
    for (const bundle::Image& image : variant.images) {
      has_usage |= !image.usage.empty();
      has_occupancy |= !image.usage.empty() && occupancy_of(image.usage[0], image, variant);
      const std::string target = image.name.substr(0, image.name.rfind(':'));
      if (image.name.ends_with(":ptx") &&
          std::ranges::count(variant.images, target + ":cubin", &bundle::Image::name) == 0) {
        throw base::setup_failure(
            "registers, spills and occupancy are known only for a cubin, and " + target +
            " has none; install ptxas, or name it with --ptxas");
      }
    }
  }
  if (!has_usage || (budget.min_occupancy && !has_occupancy)) {
    throw base::setup_failure(
        budget.min_occupancy
            ? "--min-occupancy needs an nvidia: or amd: target in -t"
            : "--max-registers and --max-spill need an nvidia:, amd: or intel: target in -t");
  }
}

}  // namespace

void require_within(const Budget& budget, const bundle::Contents& contents, std::ostream& log) {
  if (budget.max_registers || budget.max_spill || budget.min_occupancy) {
    require_figures(budget, contents);
  }
  bool is_within = true;
  for (const bundle::Variant& variant : contents.variants) {
    for (const bundle::Image& image : variant.images) {
      for (const bundle::KernelUsage& usage : image.usage) {
        for (const std::string& excess :
             excesses(budget, usage, occupancy_of(usage, image, variant))) {
          const std::string own = definitions_text(own_definitions(variant, contents));
          log << fmt::format("clpc: error: in {}, the kernel '{}' of '{}'{} {}\n", image.name,
                             usage.kernel, contents.name, own.empty() ? "" : " with " + own,
                             excess);
          is_within = false;
        }
      }
    }
  }
  if (!is_within) {
    throw base::ReportedFailure{};
  }
}

}  // namespace clpc::compiler

#include "compiler/usage/occupancy.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/rounding.hpp"
#include "base/text.hpp"
#include "devices/fit.hpp"

namespace clpc::compiler {
namespace {

using base::divided_up;
using base::rounded_up;
using Number = std::uint64_t;

constexpr Number usual_group_size = 256;

/// The first of the lowest bounds names the limit.
Occupancy lowest(Number most, Number group_size,
                 std::initializer_list<std::pair<const char*, Number>> bounds) {
  Occupancy found{most, most, group_size};
  for (const auto& [limit, waves] : bounds) {
    if (waves < found.waves) {
      found.waves = waves;
      found.limit = limit;
    }
  }
  return found;
}

struct Multiprocessor {
  Number capability;
  Number warps;
  Number groups;
  Number local_kib;
  Number registers = 65536;
  Number registers_of_group = 65536;
  Number partitions = 4;
};

/// From the table of compute capabilities in CUDA's programming guide.
constexpr Multiprocessor multiprocessors[] = {
    {35, 64, 16, 48},
    {37, 64, 16, 112, 131072},
    {50, 64, 32, 64},
    {52, 64, 32, 96},
    {53, 64, 32, 64, 65536, 32768},
    {60, 64, 32, 64, 65536, 65536, 2},
    {61, 64, 32, 96},
    {62, 64, 32, 64, 65536, 32768},
    {70, 64, 32, 96},
    {72, 64, 32, 96},
    {75, 32, 16, 64},
    {80, 64, 32, 164},
    {86, 48, 16, 100},
    {87, 48, 16, 164},
    {88, 48, 16, 100},
    {89, 48, 24, 100},
    {90, 64, 32, 228},
    {100, 64, 32, 228},
    {101, 48, 24, 228},
    {103, 64, 32, 228},
    {110, 48, 24, 228},
    {120, 48, 24, 100},
    {121, 48, 24, 100},
};

std::optional<Occupancy> on_nvidia(const std::string& capability, const bundle::KernelUsage& usage,
                                   Number group_size) {
  const auto* unit = std::ranges::find(
      multiprocessors, std::strtoull(capability.c_str(), nullptr, 10), &Multiprocessor::capability);
  if (unit == std::end(multiprocessors)) {
    return std::nullopt;
  }
  const Number warps = divided_up(group_size, 32);
  const Number of_warp = rounded_up(std::max<Number>(figure_of(usage, "registers"), 1) * 32, 256);
  const Number by_registers =
      of_warp * rounded_up(warps, 4) > unit->registers_of_group
          ? 0
          : unit->registers / unit->partitions / of_warp * unit->partitions / warps;
  // Since sm_80 the driver keeps 1 KiB for each group.
  const Number own_bytes = figure_of(usage, "local_bytes");
  const Number bytes =
      unit->capability >= 80 ? rounded_up(own_bytes + 1024, 128) : rounded_up(own_bytes, 256);
  return lowest(unit->warps, group_size,
                {{"work-group size", std::min(unit->warps / warps, unit->groups) * warps},
                 {"registers", by_registers * warps},
                 {"local memory", unit->local_kib * 1024 / std::max<Number>(bytes, 1) * warps}});
}

struct ComputeUnit {
  /// How the processors' names start. The first row that matches counts.
  const char* processors;
  Number waves;
  /// Of a SIMD, and the step in which they are given out, both for waves of 64.
  Number registers;
  Number register_step;
  /// From gfx10 on, a pair of compute units shares these.
  Number local_kib;
  Number barriers;
};

constexpr ComputeUnit compute_units[] = {
    {"gfx90a gfx942", 8, 512, 8, 64, 16},
    {"gfx950", 8, 512, 8, 160, 16},
    {"gfx7 gfx8 gfx9", 10, 256, 4, 64, 16},
    {"gfx101", 20, 512, 4, 128, 32},
    {"gfx1100 gfx1101 gfx1151 gfx120", 16, 768, 12, 128, 32},
    {"gfx103 gfx11", 16, 512, 8, 128, 32},
};

/// From gfx10 on, every wave has all the scalar registers that it can name.
Number waves_by_scalar_registers(const std::string& processor, Number registers) {
  if (processor.starts_with("gfx7")) {
    return std::max<Number>(512 / rounded_up(std::max<Number>(registers, 1), 8), 5);
  }
  return processor.starts_with("gfx1") ? 20
         : registers <= 80             ? 10
         : registers <= 88             ? 9
         : registers <= 100            ? 8
                                       : 7;
}

std::optional<Occupancy> on_amd(const std::string& processor, const bundle::KernelUsage& usage,
                                Number group_size) {
  constexpr Number simds = 4;
  const auto* unit = std::ranges::find_if(compute_units, [&](const ComputeUnit& each) {
    return std::ranges::any_of(base::split(each.processors), [&](const std::string& start) {
      return processor.starts_with(start);
    });
  });
  if (unit == std::end(compute_units)) {
    return std::nullopt;
  }
  const Number stated = figure_of(usage, "simd_width");
  const Number width = stated != 0 ? stated : processor.starts_with("gfx1") ? 32 : 64;
  const Number waves = divided_up(group_size, width);
  const Number by_size =
      std::min(unit->waves * simds / waves, waves == 1 ? UINT64_MAX : unit->barriers);
  const Number by_memory =
      unit->local_kib * 1024 / std::max<Number>(figure_of(usage, "local_bytes"), 1);
  const Number registers = rounded_up(std::max<Number>(figure_of(usage, "registers"), 1),
                                      unit->register_step * 64 / width);
  return lowest(unit->waves, group_size,
                {{"work-group size", divided_up(by_size * waves, simds)},
                 {"registers", unit->registers * 64 / width / registers},
                 {"scalar registers",
                  waves_by_scalar_registers(processor, figure_of(usage, "scalar_registers"))},
                 {"local memory", divided_up(by_memory * waves, simds)}});
}

std::optional<Occupancy> on_target(const bundle::Image& image, const bundle::KernelUsage& usage,
                                   Number group_size) {
  for (const auto& [name, value] : image.conditions) {
    if (name == devices::condition::nvidia_cubin) {
      return on_nvidia(value, usage, group_size);
    }
    if (name == devices::condition::amd_target) {
      return on_amd(value, usage, group_size);
    }
  }
  return std::nullopt;
}

std::vector<Number> group_sizes(const std::string& name, const bundle::Variant& variant) {
  const auto kernel = std::ranges::find(variant.kernels, name, &bundle::Kernel::name);
  std::vector<Number> sizes;
  if (kernel != variant.kernels.end()) {
    std::vector<bundle::WorkSize> known = kernel->local_sizes;
    known.push_back(kernel->required_size);
    for (const auto& [x, y, z] : known) {
      if (x * y * z != 0 && x * y * z <= 1024) {
        sizes.push_back(x * y * z);
      }
    }
  }
  return sizes.empty() ? std::vector{usual_group_size} : sizes;
}

}  // namespace

std::string Occupancy::text() const {
  return fmt::format("{}% in groups of {}{}", percent(), group_size,
                     limit.empty() ? "" : ", limited by " + limit);
}

std::uint64_t figure_of(const bundle::KernelUsage& usage, const std::string& name) {
  const auto figure = std::ranges::find(usage.figures, name, &bundle::Setting::name);
  return figure != usage.figures.end() ? std::strtoull(figure->value.c_str(), nullptr, 10) : 0;
}

std::optional<Occupancy> occupancy_of(const bundle::KernelUsage& usage, const bundle::Image& image,
                                      const bundle::Variant& variant) {
  std::optional<Occupancy> worst;
  for (const Number size : group_sizes(usage.kernel, variant)) {
    const std::optional<Occupancy> found = on_target(image, usage, size);
    if (found && (!worst || found->waves < worst->waves)) {
      worst = found;
    }
  }
  return worst;
}

}  // namespace clpc::compiler

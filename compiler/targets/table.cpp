#include "targets/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "process/failure.hpp"
#include "system/text.hpp"
#include "targets/amd/amd.hpp"
#include "targets/intel/intel.hpp"
#include "targets/native/native.hpp"
#include "targets/nvidia/nvidia.hpp"
#include "targets/spirv/spirv.hpp"

namespace clpc::compiler {
namespace {

struct TargetKind {
  const char* name;
  TargetFactory* make;
  const char* usage;
  const char* summary;
  /// An argument with which to try whether this machine can build it.
  const char* example;
};

constexpr TargetKind kinds[] = {
    {"spirv", make_spirv64, "spirv[:VERSION]", "SPIR-V 1.4 and 1.0, or one version from 1.0 to 1.4",
     ""},
    {"spirv32", make_spirv32, "spirv32[:VERSION]", "the same for devices with 32-bit addresses",
     ""},
    {"native", make_native, "native[:SELECTOR]", "each installed driver's own machine code", ""},
    {"nvidia", make_nvidia, "nvidia:sm_XX",
     "a cubin and PTX for NVIDIA GPUs of this compute capability", "sm_90"},
    {"amd", make_amd, "amd:gfxNNN", "a code object for this AMD GPU", "gfx1030"},
    {"intel", make_intel, "intel:DEVICE", "a binary for this Intel GPU, such as tgllp or acm-g10",
     "tgllp"},
};

Targets find_target(const std::string& name, const ToolSettings& settings) {
  const std::size_t colon = name.find(':');
  std::vector<std::string> usages;
  for (const TargetKind& kind : kinds) {
    if (name.substr(0, colon) == kind.name && !name.ends_with(':')) {
      return kind.make(colon == std::string::npos ? "" : name.substr(colon + 1), settings);
    }
    usages.emplace_back(kind.usage);
  }
  throw process::setup_failure(
      fmt::format("unknown target '{}'; the targets are {}", name, detail::join(usages, ", ")));
}

}  // namespace

Targets find_targets(const std::vector<std::string>& names, const ToolSettings& settings) {
  Targets targets;
  for (const std::string& name : names) {
    for (const auto& target : find_target(name, settings)) {
      if (std::ranges::count(targets, target->name(), &Target::name) == 0) {
        targets.push_back(target);
      }
    }
  }
  return targets;
}

void print_targets(const ToolSettings& settings, std::ostream& out) {
  for (const TargetKind& kind : kinds) {
    std::string state = "This machine can build it.";
    try {
      std::ostringstream warnings;
      kind.make(kind.example, settings).front()->environment(warnings);
      state += "\n" + warnings.str();
    } catch (const process::Failure& failure) {
      state = "This machine cannot build it: " + std::string{failure.what()};
    }
    out << fmt::format("{:<20}{}\n", kind.usage, kind.summary);
    for (const std::string& line : detail::split(state, "\n")) {
      constexpr std::string_view prefix = "clpc: warning: ";
      out << fmt::format("{:<20}{}\n", "",
                         line.starts_with(prefix) ? "But " + line.substr(prefix.size()) : line);
    }
  }
}

}  // namespace clpc::compiler

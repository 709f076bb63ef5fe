// Devices that are known without a driver. `clpc check` tests against them, and the targets compile
// for them. docs/checks.md gives each one's source in full.
#pragma once

#include "devices/description.hpp"

namespace clpc::devices {

/// What the `spirv` target and `clpc check` assume.
inline constexpr const char* default_profile = "desktop";

struct ShippedProfile {
  const char* name;
  const char* source;
  Description (*describe)();
};

const std::vector<ShippedProfile>& shipped_profiles();

/// Throws, with the valid names, on any other.
Description shipped_profile(const std::string& name);

/// A real device, with what no query tells of it: its driver's macros, faults and true limits.
Description completed_by_profile(Description device);

}  // namespace clpc::devices

// The vendors that definitions can be made for.
#pragma once

#include <cstdint>

#include "base/text.hpp"
#include "devices/description.hpp"

namespace clpc::devices {

struct Vendor {
  /// As `--vendor-define` and the conditions spell it.
  const char* name;
  /// What its GPUs report under any driver; zero if that is nothing fixed.
  std::uint32_t gpu_id;
  /// How its own platform's vendor text starts, in lower case.
  const char* platform;
  /// Its driver takes PTX in `asm` statements, and no SPIR-V.
  bool speaks_ptx = false;
};

inline constexpr Vendor vendors[] = {
    {"nvidia", 0x10de, "nvidia", true}, {"amd", 0x1002, "advanced micro devices"},
    {"intel", 0x8086, "intel"},         {"arm", 0x13b5, "arm"},
    {"qualcomm", 0x5143, "qualcomm"},   {"apple", 0, "apple"},
    {"pocl", 0, "the pocl project"},
};

/// By its name, or by what a driver calls it. Null for any other text.
inline const Vendor* find_vendor(const std::string& text) {
  const std::string lower = base::lower_case(text);
  for (const Vendor& vendor : vendors) {
    if (lower == vendor.name || base::starts_with(lower, vendor.platform)) {
      return &vendor;
    }
  }
  return nullptr;
}

inline bool speaks_ptx(const std::string& vendor) {
  const Vendor* found = find_vendor(vendor);
  return found != nullptr && found->speaks_ptx;
}

/// A GPU belongs to its maker, and any other device to the maker of its driver: PoCL on an AMD
/// processor reports AMD as the vendor, but has nothing of AMD's compiler. May be empty.
inline std::string vendor_of(const Description& device) {
  for (const Vendor& vendor : vendors) {
    if (device.is_gpu() && vendor.gpu_id != 0 && device.vendor_id == vendor.gpu_id) {
      return vendor.name;
    }
  }
  const Vendor* vendor = find_vendor(device.platform_vendor);
  return vendor != nullptr ? vendor->name : "";
}

}  // namespace clpc::devices

// The vendors that definitions can be made for.
#pragma once

#include <cstdint>

namespace clpc::format {

struct Vendor {
  /// As `--vendor-define` and the conditions spell it.
  const char* name;
  /// What its GPUs report under any driver; zero if that is nothing fixed.
  std::uint32_t gpu_id;
  /// How its own platform's vendor text starts, in lower case.
  const char* platform;
};

inline constexpr Vendor vendors[] = {
    {"nvidia", 0x10de, "nvidia"},     {"amd", 0x1002, "advanced micro devices"},
    {"intel", 0x8086, "intel"},       {"arm", 0x13b5, "arm"},
    {"qualcomm", 0x5143, "qualcomm"}, {"apple", 0, "apple"},
    {"pocl", 0, "the pocl project"},
};

namespace condition {
/// The device is this vendor's.
inline constexpr const char* vendor = "vendor";
/// It is of none of these.
inline constexpr const char* other_vendor = "other_vendor";
}  // namespace condition

}  // namespace clpc::format

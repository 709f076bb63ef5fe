#pragma once

#include <cstdint>
#include <cstdio>
#include <string>

namespace clpc::process {

/// "312 B", "48 KiB", "1.5 GiB"
inline std::string bytes_text(std::uint64_t bytes) {
  constexpr const char* units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
  auto amount = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (; amount >= 1024 && unit + 1 < std::size(units); ++unit) {
    amount /= 1024;
  }
  char text[32];
  std::snprintf(text, sizeof text, amount < 100 ? "%.3g %s" : "%.0f %s", amount, units[unit]);
  return text;
}

}  // namespace clpc::process

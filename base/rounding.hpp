#pragma once

#include <cstdint>

namespace clpc::base {

constexpr std::uint64_t divided_up(std::uint64_t value, std::uint64_t unit) {
  return (value + unit - 1) / unit;
}

/// To a multiple of `unit`.
constexpr std::uint64_t rounded_up(std::uint64_t value, std::uint64_t unit) {
  return divided_up(value, unit) * unit;
}

}  // namespace clpc::base

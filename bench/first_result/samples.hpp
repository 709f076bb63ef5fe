// The work that each contender does with each sample. with_pyopencl.py has the same.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace clpc::bench {

/// Every input is this many copies of the number 2, as a square where the sample takes one.
inline constexpr int side = 64;
inline constexpr int count = side * side;

/// Each result is then all of one value.
inline constexpr float squared = 4;
inline constexpr float multiplied = 4 * side;
inline constexpr std::uint32_t summed = 2 * 64;
inline constexpr float blurred = 2;

}  // namespace clpc::bench

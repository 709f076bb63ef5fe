// Random kernels whose results OpenCL C defines.
#pragma once

#include <string>

namespace clpc::test::random {

/// `kernel void k(global uint* out, constant uint* in)` runs as `work_items`, in groups of
/// `group_size`. Each has `values_per_item` of `out` to itself, and `in` has as many.
inline constexpr unsigned work_items = 16;
inline constexpr unsigned group_size = 8;
inline constexpr unsigned values_per_item = 10;

/// Ends a line that the program needs in order to stay well defined.
inline constexpr const char* kept_mark = "  // kept";

/// Each statement has its own lines, indented by its depth. With `has_generic` it needs OpenCL C
/// 3.0's generic pointers.
std::string generate(unsigned seed, bool has_generic);

}  // namespace clpc::test::random

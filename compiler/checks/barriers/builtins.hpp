// What the built-in functions mean to the barrier check.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "compiler/checks/barriers/values.hpp"

namespace clpc::compiler::checks::barriers {

/// A kernel's `reqd_work_group_size`, or zeros.
using GroupSize = std::array<std::uint64_t, 3>;

/// If all work-items of a group or sub-group must call the function together, the least spread of
/// a condition that breaks that.
std::optional<Spread> breaking_spread(std::string_view function);

/// `arguments` sums up the arguments and what they point to. `first` is the first, if it is a
/// constant.
Fact result_of_builtin(std::string_view function, const Fact& arguments,
                       std::optional<std::uint64_t> first, const GroupSize& size, const Site& call);

enum class Operation : std::uint8_t { subtract, divide, shift_right, less, less_or_equal };

/// Whether `left OPERATION right` is uniform though `left` is not, as in
/// `get_global_id(0) - get_local_id(0)`. `constant` is the right value, if that is known.
bool cancels(Operation operation, const Fact& left, const Fact& right,
             std::optional<std::uint64_t> constant, const GroupSize& size);

/// Nothing unless the integer is known to be within one tile for the whole group.
std::optional<Tile> tile_of(const Fact& value, std::optional<std::uint64_t> constant,
                            const GroupSize& size);

}  // namespace clpc::compiler::checks::barriers

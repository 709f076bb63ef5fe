#include "compiler/checks/barriers/builtins.hpp"

#include <algorithm>

namespace clpc::compiler::checks::barriers {
namespace {

struct Effect {
  std::string_view prefix;
  /// The result's spread is that of the arguments, brought into this range.
  Spread least;
  Spread most;
};

using enum Spread;

/// The first match decides.
constexpr Effect effects[] = {
    {"get_global_id", work_items, work_items},
    {"get_local_id", work_items, work_items},
    {"get_global_linear_id", work_items, work_items},
    {"get_local_linear_id", work_items, work_items},
    {"get_sub_group_id", sub_groups, sub_groups},
    {"get_sub_group_size", none, none},
    {"get_sub_group_", work_items, work_items},
    {"work_group_scan_", work_items, work_items},
    {"work_group_", none, none},
    {"sub_group_all", sub_groups, sub_groups},
    {"sub_group_any", sub_groups, sub_groups},
    {"sub_group_broadcast", sub_groups, sub_groups},
    {"sub_group_reduce_", sub_groups, sub_groups},
    {"sub_group_ballot_", none, work_items},
    {"sub_group_ballot", sub_groups, sub_groups},
    {"sub_group_", work_items, work_items},
    {"intel_sub_group_", work_items, work_items},
    {"atomic_load", none, work_items},
    {"atomic_", work_items, work_items},
    {"atom_", work_items, work_items},
    {"async_work_group_", none, none},
};

constexpr std::pair<std::string_view, Identity> identities[] = {
    {"get_global_id", Identity::global_id},
    {"get_local_id", Identity::local_id},
    {"get_local_size", Identity::local_size},
    {"get_enqueued_local_size", Identity::local_size},
};

}  // namespace

std::optional<Spread> breaking_spread(std::string_view function) {
  if (function == "barrier" || function == "wait_group_events" ||
      function.starts_with("work_group_") || function.starts_with("async_work_group_")) {
    return sub_groups;
  }
  return function == "sub_group_barrier" ? std::optional{work_items} : std::nullopt;
}

Fact result_of_builtin(std::string_view function, const Fact& arguments,
                       std::optional<std::uint64_t> first, const GroupSize& size,
                       const Site& call) {
  Fact result{arguments.spread, arguments.origin};
  const auto* effect = std::ranges::find_if(
      effects, [&](const Effect& each) { return function.starts_with(each.prefix); });
  if (effect != std::end(effects)) {
    result.spread = std::clamp(result.spread, effect->least, effect->most);
    if (result.spread == none) {
      result.origin = {};
    } else if (effect->least != none) {
      result.origin = call;
    }
  }
  for (const auto& [name, identity] : identities) {
    if (function == name && first) {
      if (*first >= size.size() || size[*first] == 1) {
        return {};
      }
      result.identity = identity;
      result.dimension = static_cast<unsigned>(*first);
    }
  }
  return result;
}

bool cancels(Operation operation, const Fact& left, const Fact& right,
             std::optional<std::uint64_t> constant, const GroupSize& size) {
  const auto right_is = [&](Identity identity) {
    return right.identity == identity && right.dimension == left.dimension;
  };
  const bool local = left.identity == Identity::local_id;
  if (!local && left.identity != Identity::global_id) {
    return false;
  }
  const std::uint64_t side = size[left.dimension];
  const bool known = side != 0 && constant;
  switch (operation) {
    case Operation::subtract:
      return right_is(Identity::local_id) || right_is(Identity::global_id);
    case Operation::divide:
      return right_is(Identity::local_size) || (known && *constant % side == 0);
    case Operation::shift_right:
      return known && *constant < 64 && (std::uint64_t{1} << *constant) % side == 0;
    case Operation::less:
      return local && (right_is(Identity::local_size) || (known && *constant >= side));
    case Operation::less_or_equal:
      return local && (right_is(Identity::local_size) || (known && *constant >= side - 1));
  }
  return false;
}

std::optional<Tile> tile_of(const Fact& value, std::optional<std::uint64_t> constant,
                            const GroupSize& size) {
  const std::uint64_t side = size[value.dimension];
  if (side != 0 &&
      (value.identity == Identity::local_id || value.identity == Identity::global_id)) {
    return Tile{value.identity == Identity::global_id ? side : 0, side - 1};
  }
  return value.tile || value.spread != none ? value.tile : Tile{constant.value_or(1)};
}

}  // namespace clpc::compiler::checks::barriers

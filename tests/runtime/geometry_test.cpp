#include "runtime/launch/geometry.hpp"

#include <gmock/gmock.h>

#include <random>

#include "support/on_device.hpp"

namespace clpc::test {
namespace {

using bundle::size_text;
using detail::Geometry;
using detail::GroupLimits;

const GroupLimits limits{{}, {16, 16, 4}, 64, 32};

std::string outcome(Geometry& geometry, const Range& range) {
  std::string sizes = "empty";
  const std::string error = error_of([&] {
    if (geometry.plan(range)) {
      sizes = size_text(geometry.global(), range.dimensions()) + " in " +
              size_text(geometry.local(), 3);
    }
  });
  return error.empty() ? sizes : error;
}

TEST(Geometry, TakesTheFirstDeclaredSizeThatDivides) {
  bundle::Kernel kernel;
  kernel.local_sizes = {{64, 1, 1}, {4, 2, 1}, {6, 1, 1}, {4, 1, 1}};
  Geometry geometry{kernel, limits};
  EXPECT_EQ(outcome(geometry, 8), "8 in 4x1x1");
  EXPECT_EQ(outcome(geometry, 192), "192 in 6x1x1");
  EXPECT_EQ(outcome(geometry, 7), "7 in 0x0x0");
  EXPECT_EQ(outcome(geometry, Range{7}.round_up()), "12 in 6x1x1");
  EXPECT_EQ(outcome(geometry, Range{0}.round_up()), "empty");
  EXPECT_EQ(outcome(geometry, Range{SIZE_MAX}.round_up()), "the range is too large to round up");
  EXPECT_EQ(outcome(geometry, {12, 2}), "12x2 in 4x2x1");
  EXPECT_EQ(outcome(geometry, Range{12, 2}.offset(0, 0, 1)),
            "the offset has more dimensions than the range");
}

TEST(Geometry, LeavesPartialGroupsToAKernelThatMayHaveThem) {
  bundle::Kernel kernel;
  kernel.partial_groups = true;
  Geometry geometry{kernel, limits};
  EXPECT_EQ(outcome(geometry, Range{8, 4}.local(4, 2)), "8x4 in 4x2x1");
  EXPECT_EQ(outcome(geometry, Range{9, 5}.local(4, 2)), "9x5 in 4x2x1");
}

TEST(Geometry, EarlierRangesHaveNoEffect) {
  std::mt19937 random{1};  // NOLINT(bugprone-random-generator-seed)
  const auto one_of = [&](std::initializer_list<std::size_t> values) {
    return values.begin()[random() % values.size()];
  };
  const auto chance = [&](unsigned in) { return random() % in == 0; };
  const auto local_size = [&] {
    return bundle::WorkSize{one_of({1, 3, 4, 16, 32}), one_of({1, 1, 2, 6}), one_of({1, 1, 1, 2})};
  };
  const auto extent = [&] { return one_of({0, 1, 5, 6, 8, 12, 48, 96, 96, SIZE_MAX}); };
  for (int round = 0; round < 300; ++round) {
    bundle::Kernel kernel;
    kernel.partial_groups = chance(2);
    kernel.local_sizes.resize(random() % 4);
    std::generate(kernel.local_sizes.begin(), kernel.local_sizes.end(), local_size);
    GroupLimits own = limits;
    own.required = chance(4) ? local_size() : bundle::WorkSize{};
    Geometry used{kernel, own};
    std::size_t dimensions = 1;
    bundle::WorkSize given{};
    bool rounds_up = false;
    for (int launch = 0; launch < 50; ++launch) {
      // Mostly the same form again, which is when a choice is reused.
      if (chance(8)) {
        dimensions = one_of({1, 2, 3});
      }
      if (chance(8)) {
        given = (chance(2) ? local_size() : bundle::WorkSize{});
      }
      rounds_up = rounds_up != chance(8);
      Range range = dimensions == 1   ? Range{extent()}
                    : dimensions == 2 ? Range{extent(), extent()}
                                      : Range{extent(), extent(), extent()};
      if (given[0] != 0) {
        range = range.local(given[0], given[1], given[2]);
      }
      if (chance(8)) {
        range = range.offset(1, one_of({0, 1}), one_of({0, 1}));
      }
      if (rounds_up) {
        range = range.round_up();
      }
      Geometry fresh{kernel, own};
      ASSERT_EQ(outcome(used, range), outcome(fresh, range)) << round << ", " << launch;
    }
  }
}

}  // namespace
}  // namespace clpc::test

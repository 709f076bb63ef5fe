// A launcher skips what the kernel already has. No launch may get anything of an earlier one.
#include <cmath>

#include "support/on_device.hpp"
#include "typed.hpp"

namespace clpc::test {
namespace {

using testing::ElementsAre;

class RepeatedLaunches : public DeviceTest {
 protected:
  const kernels::typed::Program program{with_native_images(kernels::typed::bundle()), queue};
};

TEST_F(RepeatedLaunches, NewBufferIsSetThoughItMayHaveTheLastOnesAddress) {
  for (int round = 0; round < 20; ++round) {
    // Another size each time, so that the memory moves where the handle does not.
    Buffer<int> values{queue, std::vector<int>(1 + 5000 * round, round)};
    program.add_int(queue, 1, values, 7);
    ASSERT_EQ(values.read(queue)[0], round + 7);
  }
}

TEST_F(RepeatedLaunches, BufferIsFollowedThroughAssignmentsAndRawHandles) {
  Buffer<int> first{queue, std::vector{0}};
  Buffer<int> second{queue, std::vector{0}};
  Buffer<int> current = first;
  program.add_int(queue, 1, current, 1);
  current = second;
  program.add_int(queue, 1, current, 10);
  program.add_int(queue, 1, first.native(), 100);
  program.add_int(queue, 1, current, 1000);
  std::swap(first, second);
  program.add_int(queue, 1, second, 10000);
  EXPECT_THAT(second.read(queue), ElementsAre(10101));
  EXPECT_THAT(first.read(queue), ElementsAre(1010));
}

TEST_F(RepeatedLaunches, BufferThatWasMovedFromIsNull) {
  Buffer<int> out{queue, 1};
  Buffer<int> maybe{queue, 1};
  program.is_null(queue, 1, out, maybe);
  EXPECT_THAT(out.read(queue), ElementsAre(0));
  const Buffer<int> taker = std::move(maybe);
  program.is_null(queue, 1, out, maybe);  // NOLINT(bugprone-use-after-move)
  EXPECT_THAT(out.read(queue), ElementsAre(1));
  program.is_null(queue, 1, out, taker);
  EXPECT_THAT(out.read(queue), ElementsAre(0));
}

TEST_F(RepeatedLaunches, NumbersAreComparedByTheirBits) {
  Buffer<float> values{queue, std::vector{-0.0F}};
  program.add_float(queue, 1, values, -0.0F);
  EXPECT_TRUE(std::signbit(values.read(queue)[0]));
  program.add_float(queue, 1, values, 0.0F);
  EXPECT_FALSE(std::signbit(values.read(queue)[0]));
}

TEST_F(RepeatedLaunches, RefusedArgumentIsRefusedAgainAndLeavesNoTrace) {
  Buffer<unsigned> counts{queue, std::vector{0U}};
  program.add_uint(queue, 1, counts, 5);
  for (int attempt = 0; attempt < 2; ++attempt) {
    EXPECT_THAT(error_of([&] { program.add_uint(queue, 1, counts, (1ULL << 32) + 5); }),
                HasSubstr("does not fit"));
  }
  program.add_uint(queue, 1, counts, 5);
  EXPECT_THAT(counts.read(queue), ElementsAre(10));
}

TEST_F(RepeatedLaunches, LaunchWithNoEventRunsButCannotBeWaitedFor) {
  Buffer<int> values{queue, std::vector{1}};
  const Event none = program.add_int(queue, 1, values, 2, no_event);
  program.add_int(queue, 0, values, 2, no_event);
  EXPECT_EQ(none.native(), nullptr);
  const auto refusal = HasSubstr("it was made with no_event");
  EXPECT_THAT(error_of([&] { none.wait(); }), refusal);
  EXPECT_THAT(error_of([&] { none.seconds(); }), refusal);
  EXPECT_THAT(error_of([&] { program.add_int(queue, 1, values, 50, none); }), refusal);
  EXPECT_THAT(error_of([&] { program.add_int(queue, 1, values, 50, {Event{}, none}); }), refusal);
  EXPECT_THAT(error_of([&] { program.add_int(queue, 1, values, 50, std::vector{none}); }), refusal);
  EXPECT_THAT(values.read(queue), ElementsAre(3));
}

}  // namespace
}  // namespace clpc::test

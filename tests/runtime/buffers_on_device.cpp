// Slices, fills, copies, mappings and transfers that do not block.
#include <array>
#include <numeric>

#include "runtime/opencl/api.hpp"
#include "support/on_device.hpp"

namespace clpc::test {
namespace {

using testing::ElementsAre;

class BufferParts : public DeviceTest {
 protected:
  Buffer<int> counting(std::size_t count) const {
    std::vector<int> values(count);
    std::iota(values.begin(), values.end(), 0);
    return {queue, values};
  }

  template <std::size_t Size>
  void expect_fill() const {
    using Element = std::array<unsigned char, Size>;
    Element value{};
    std::iota(value.begin(), value.end(), 1);
    std::vector<Element> expected(40);
    Buffer<Element> buffer{queue, expected};
    buffer.fill(queue, value, 37, 2);
    std::fill_n(expected.begin() + 2, 37, value);
    EXPECT_EQ(buffer.read(queue), expected) << Size << " bytes";
  }
};

TEST_F(BufferParts, ASliceIsTheSameMemoryAndOutlivesItsBuffer) {
  Buffer<int> whole = counting(4096);
  Buffer<int> inner = whole.slice(1024, 2048).slice(1024, 3);
  AnyProgram{compile(fill_kernel), queue}.run("fill", 2, inner, -1);
  EXPECT_THAT(whole.slice(2048, 4).read(queue), ElementsAre(-1, -1, 2050, 2051));
  EXPECT_EQ(whole.slice(4096, 0).size(), 0U);
  EXPECT_THAT(error_of([&] { whole.slice(4000, 97); }),
              HasSubstr("do not fit in a buffer of 4096"));
  EXPECT_THAT(error_of([&] { whole.slice(1, 2); }),
              HasSubstr("cannot start at element 1: the device needs a multiple of"));
  static_assert(std::is_same_v<decltype(std::as_const(whole).slice(0, 1)), Buffer<const int>>);
  whole = {};
  EXPECT_THAT(inner.read(queue), ElementsAre(-1, -1, 2050));
}

TEST_F(BufferParts, ElementsOfAnySizeFill) {
  expect_fill<1>();
  expect_fill<12>();
  expect_fill<128>();
  expect_fill<256>();
  Buffer<int>{}.fill(queue, 1).wait();
}

TEST_F(BufferParts, CommandsWaitForEventsOfAnotherQueue) {
  const Queue other{queue.context(), queue.device()};
  Buffer<int> first{queue, 5};
  Buffer<int> second = counting(6);
  const std::array values{7, 8};
  std::array<int, 5> result{};
  const Event filled = first.fill(queue, 9);
  const Event written = first.write_async(other, values.data(), 2, 1, filled);
  const Event copied = second.copy_from(queue, first, 3, 1, 2, written);
  second.read_async(other, result.data(), 5, 1, copied).wait();
  EXPECT_THAT(result, ElementsAre(1, 7, 8, 9, 5));
  second.copy_from(queue, first, no_event);
  EXPECT_THAT(second.read(queue), ElementsAre(9, 7, 8, 9, 9, 5));
  EXPECT_THAT(error_of([&] { first.copy_from(queue, second); }),
              HasSubstr("6 elements from index 0 do not fit"));
}

TEST_F(BufferParts, AMappingShowsWhatCameBeforeAndIsSeenAfter) {
  Buffer<int> buffer{queue, 3};
  buffer.fill(queue, 2);
  for (int& value : buffer.map(queue)) {
    value *= 21;
  }
  EXPECT_EQ(std::as_const(buffer).map(queue)[2], 42);
  EXPECT_THAT(buffer.read(queue), ElementsAre(42, 42, 42));
  EXPECT_EQ(Buffer<int>{}.map(queue).size(), 0U);
}

TEST_F(BufferParts, MemoryOfAnotherContextIsAnError) {
  cl_device_id device = queue.device().native();
  const auto context = detail::Handle<cl_context>::adopt(
      detail::api().clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr));
  Buffer<int> stranger{Queue{context.get(), device}, 4};
  Buffer<int> own = counting(4);
  const AnyProgram program{compile(fill_kernel), queue};
  const std::vector<std::function<void()>> uses{
      [&] { program.run("fill", 4, stranger, 1); },
      [&] { program.run("fill", 4, Global<int>{stranger.native()}, 1); },
      [&] { stranger.read(queue); },
      [&] { stranger.write(queue, std::vector{1}); },
      [&] { stranger.fill(queue, 1); },
      [&] { stranger.map(queue); },
      [&] { own.copy_from(queue, stranger); }};
  for (const auto& use : uses) {
    EXPECT_THAT(error_of(use), HasSubstr("belongs to another context than the queue"));
  }
  program.run("fill", 4, own, 1);
  EXPECT_THAT(own.read(queue), ElementsAre(1, 1, 1, 1));
}

}  // namespace
}  // namespace clpc::test

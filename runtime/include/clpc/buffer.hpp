#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "clpc/handle.hpp"
#include "clpc/queue.hpp"
#include "clpc/range.hpp"

namespace clpc {

/// What kernels may do with a memory object.
enum class Access : unsigned char { read_write, read_only, write_only };

namespace detail {

class Memory;

/// Tells a buffer from all others, as its handle does not: a new buffer can have the address of a
/// released one. Never zero.
std::uint64_t new_buffer_key() noexcept;

/// A run of elements in a buffer of `capacity` elements.
struct Slice {
  std::size_t element_size;
  std::size_t capacity;
  std::size_t first;
  std::size_t count;
};

/// `count * element_size`; throws on overflow.
std::size_t byte_size(std::size_t count, std::size_t element_size);
/// Throws if the slice passes the end.
void check_slice(const Slice& slice);

Handle<cl_mem> create_buffer(QueueView queue, Access access, std::size_t bytes, const void* data);
/// The number of elements. Throws unless `memory` is a buffer of whole elements with that access.
std::size_t buffer_count(cl_mem memory, Access access, std::size_t element_size);
void read_buffer(QueueView queue, cl_mem memory, const Slice& slice, void* data);
void write_buffer(QueueView queue, cl_mem memory, const Slice& slice, const void* data);

/// A contiguous container of `T`, such as `std::vector`, `std::array` or `std::span`.
template <class Container, class T>
using RequireContainerOf =
    Require<std::is_same_v<std::decay_t<decltype(*std::declval<const Container&>().data())>, T>>;

}  // namespace detail

/// An array in device memory. Copies refer to the same memory. Kernels can only read a
/// `Buffer<const T>` or a `const Buffer<T>`. Reads and writes block, and come after all that is
/// already in the queue, also in an out-of-order one.
template <class T>
class Buffer {
  using Count = detail::Count;
  static constexpr Access access = std::is_const_v<T> ? Access::read_only : Access::read_write;

 public:
  using value_type = std::remove_const_t<T>;
  static_assert(std::is_trivially_copyable_v<value_type>,
                "a buffer's elements are copied as bytes");

  Buffer() = default;

  /// `count` elements with unspecified values.
  Buffer(QueueView queue, Count count) : Buffer{queue, nullptr, count} {}

  Buffer(QueueView queue, const value_type* values, Count count)
      : handle_{detail::create_buffer(queue, access, detail::byte_size(count, sizeof(T)), values)},
        size_{count},
        key_{detail::new_buffer_key()} {}

  template <class Container, detail::RequireContainerOf<Container, value_type> = 0>
  Buffer(QueueView queue, const Container& values) : Buffer{queue, values.data(), values.size()} {}

  /// Wraps a `cl_mem`, or another library's buffer, which stays yours to release.
  template <class Foreign, detail::RequireForeign<cl_mem, Foreign> = 0>
  explicit Buffer(const Foreign& memory)
      : handle_{detail::Handle<cl_mem>::share(detail::foreign_handle<cl_mem>(memory))},
        size_{detail::buffer_count(native(), access, sizeof(T))},
        key_{detail::new_buffer_key()} {}

  /// A read-only view of a writable buffer.
  template <class Writable,
            detail::Require<std::is_same_v<const Writable, T> && !std::is_const_v<Writable>> = 0>
  Buffer(const Buffer<Writable>& buffer)
      : handle_{detail::Handle<cl_mem>::share(buffer.native())},
        size_{buffer.size()},
        key_{buffer.key_} {}

  std::vector<value_type> read(QueueView queue) const {
    std::vector<value_type> values(size_);
    read(queue, values.data(), size_);
    return values;
  }

  void read(QueueView queue, value_type* values, Count count, Count first = 0) const {
    detail::read_buffer(queue, native(), {sizeof(T), size_, first, count}, values);
  }

  template <class Container, detail::RequireContainerOf<Container, value_type> = 0>
  void write(QueueView queue, const Container& values, Count first = 0) {
    write(queue, values.data(), values.size(), first);
  }

  void write(QueueView queue, const value_type* values, Count count, Count first = 0) {
    detail::write_buffer(queue, native(), {sizeof(T), size_, first, count}, values);
  }

  /// The same memory as elements of another type: `floats.as<clpc::float4>()`.
  template <class Other>
  auto as() const {
    return Buffer<std::conditional_t<std::is_const_v<T>, const Other, Other>>{native()};
  }

  std::size_t size() const noexcept { return size_; }
  /// Null for an empty buffer, which kernels see as a null pointer.
  cl_mem native() const noexcept { return handle_.get(); }

 private:
  friend class detail::Memory;
  template <class>
  friend class Buffer;

  detail::Handle<cl_mem> handle_;
  std::size_t size_ = 0;
  std::uint64_t key_ = 0;
};

}  // namespace clpc

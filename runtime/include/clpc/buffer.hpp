#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "clpc/event.hpp"
#include "clpc/handle.hpp"
#include "clpc/queue.hpp"
#include "clpc/range.hpp"

CLPC_BEGIN_HEADER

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
/// Null for null.
cl_context context_of(cl_mem memory);
Handle<cl_mem> create_sub_buffer(cl_mem memory, const Slice& slice);

Event start_read(QueueView queue, cl_mem memory, const Slice& slice, void* data,
                 const WaitList& after);
Event start_write(QueueView queue, cl_mem memory, const Slice& slice, const void* data,
                  const WaitList& after);
Event start_fill(QueueView queue, cl_mem memory, const Slice& slice, const void* element,
                 const WaitList& after);
Event start_copy(QueueView queue, cl_mem to, const Slice& place, cl_mem from, const Slice& part,
                 const WaitList& after);

void* map_buffer(QueueView queue, cl_mem memory, const Slice& slice, bool is_writable);
void unmap_buffer(cl_command_queue queue, cl_mem memory, const void* data) noexcept;

/// A contiguous container of `T`, such as `std::vector`, `std::array` or `std::span`.
template <class Container, class T>
using RequireContainerOf =
    Require<std::is_same_v<std::decay_t<decltype(*std::declval<const Container&>().data())>, T>>;

}  // namespace detail

/// A buffer's elements in the host's memory, from `Buffer::map`. Kernels must not use the buffer
/// until this is destroyed, and then see what was written here.
template <class T>
class Mapping {
 public:
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping() { detail::unmap_buffer(queue_.get(), memory_.get(), data_); }

  T* data() const noexcept { return data_; }
  std::size_t size() const noexcept { return size_; }
  T* begin() const noexcept { return data_; }
  T* end() const noexcept { return data_ + size_; }
  T& operator[](std::size_t index) const noexcept { return data_[index]; }

 private:
  template <class>
  friend class Buffer;

  Mapping(QueueView queue, cl_mem memory, const detail::Slice& slice)
      : queue_{detail::Handle<cl_command_queue>::share(queue.native())},
        memory_{detail::Handle<cl_mem>::share(memory)},
        data_{static_cast<T*>(detail::map_buffer(queue, memory, slice, !std::is_const_v<T>))},
        size_{slice.count} {}

  detail::Handle<cl_command_queue> queue_;
  detail::Handle<cl_mem> memory_;
  T* data_;
  std::size_t size_;
};

/// An array in device memory. Copies refer to the same memory. Kernels can only read a
/// `Buffer<const T>` or a `const Buffer<T>`. `read`, `write` and `map` block, and come after all
/// that is already in the queue, also in an out-of-order one. Functions that give an `Event` return
/// at once, and are ordered as launches are.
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
        context_{queue.context()},
        size_{count},
        key_{detail::new_buffer_key()} {}

  template <class Container, detail::RequireContainerOf<Container, value_type> = 0>
  Buffer(QueueView queue, const Container& values) : Buffer{queue, values.data(), values.size()} {}

  /// Wraps a `cl_mem`, or another library's buffer, which stays yours to release.
  template <class Foreign, detail::RequireForeign<cl_mem, Foreign> = 0>
  explicit Buffer(const Foreign& memory)
      : handle_{detail::Handle<cl_mem>::share(detail::foreign_handle<cl_mem>(memory))},
        context_{detail::context_of(native())},
        size_{detail::buffer_count(native(), access, sizeof(T))},
        key_{detail::new_buffer_key()} {}

  /// A read-only view of a writable buffer.
  template <class Writable,
            detail::Require<std::is_same_v<const Writable, T> && !std::is_const_v<Writable>> = 0>
  Buffer(const Buffer<Writable>& buffer)
      : handle_{detail::Handle<cl_mem>::share(buffer.native())},
        context_{buffer.context_},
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

  /// `values` must be left alone until the event is complete.
  Event read_async(QueueView queue, value_type* values, Count count, Count first = 0,
                   const WaitList& after = {}) const {
    return detail::start_read(queue, native(), {sizeof(T), size_, first, count}, values, after);
  }

  Event write_async(QueueView queue, const value_type* values, Count count, Count first = 0,
                    const WaitList& after = {}) {
    return detail::start_write(queue, native(), {sizeof(T), size_, first, count}, values, after);
  }

  Event fill(QueueView queue, const value_type& value, const WaitList& after = {}) {
    return fill(queue, value, size_, 0, after);
  }

  Event fill(QueueView queue, const value_type& value, Count count, Count first,
             const WaitList& after = {}) {
    return detail::start_fill(queue, native(), {sizeof(T), size_, first, count}, &value, after);
  }

  /// Copies all of `source` to this buffer's start.
  Event copy_from(QueueView queue, const Buffer<const value_type>& source,
                  const WaitList& after = {}) {
    return copy_from(queue, source, source.size(), 0, 0, after);
  }

  /// The two runs must not overlap.
  Event copy_from(QueueView queue, const Buffer<const value_type>& source, Count count,
                  Count first_there, Count first_here, const WaitList& after = {}) {
    return detail::start_copy(queue, native(), {sizeof(T), size_, first_here, count},
                              source.native(), {sizeof(T), source.size(), first_there, count},
                              after);
  }

  /// Where host and device share their memory, this copies nothing.
  Mapping<value_type> map(QueueView queue) {
    return {queue, native(), {sizeof(T), size_, 0, size_}};
  }

  Mapping<const value_type> map(QueueView queue) const {
    return {queue, native(), {sizeof(T), size_, 0, size_}};
  }

  /// A part of the same memory. Devices let it start only at multiples of some power of two, such
  /// as 128 bytes, and the error says which.
  Buffer slice(Count first, Count count) {
    return Buffer{detail::create_sub_buffer(native(), {sizeof(T), size_, first, count}).get()};
  }

  Buffer<const T> slice(Count first, Count count) const {
    return Buffer{*this}.slice(first, count);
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
  cl_context context_ = nullptr;
  std::size_t size_ = 0;
  std::uint64_t key_ = 0;
};

}  // namespace clpc

CLPC_END_HEADER

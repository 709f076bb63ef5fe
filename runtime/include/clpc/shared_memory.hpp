// Shared virtual memory and pipes, which need OpenCL 2.0 and are optional in 3.0.
#pragma once

#include <cstddef>
#include <vector>

#include "clpc/buffer.hpp"

CLPC_BEGIN_HEADER

namespace clpc {
namespace detail {

void* allocate_svm(QueueView queue, std::size_t bytes);
void free_svm(const Queue& queue, void* pointer) noexcept;
void copy_svm(const Queue& queue, void* to, const void* from, std::size_t bytes);
Handle<cl_mem> create_pipe(QueueView queue, std::size_t packet_size, std::size_t capacity);

}  // namespace detail

/// Marks a pointer as shared virtual memory. Launchers take no bare pointer, since it is usually
/// host memory by mistake.
template <class T>
struct SvmPointer {
  T* pointer;
};

template <class T>
SvmPointer<T> svm(T* pointer) noexcept {
  return {pointer};
}

/// A coarse-grained allocation of shared virtual memory. Its destructor waits for its queue, and
/// for the launchers that were given it on other queues.
template <class T>
class SvmBuffer {
 public:
  SvmBuffer(QueueView queue, detail::Count count)
      : queue_{queue.native()},
        data_{static_cast<T*>(detail::allocate_svm(queue, detail::byte_size(count, sizeof(T))))},
        size_{count} {}

  template <class Container, detail::RequireContainerOf<Container, T> = 0>
  SvmBuffer(QueueView queue, const Container& values) : SvmBuffer{queue, values.size()} {
    write(values);
  }

  SvmBuffer(SvmBuffer&& other) noexcept
      : queue_{std::move(other.queue_)},
        data_{std::exchange(other.data_, nullptr)},
        size_{std::exchange(other.size_, 0)} {}
  SvmBuffer& operator=(SvmBuffer other) noexcept {
    std::swap(queue_, other.queue_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    return *this;
  }
  ~SvmBuffer() { detail::free_svm(queue_, data_); }

  std::vector<T> read() const {
    std::vector<T> values(size_);
    detail::copy_svm(queue_, values.data(), data_, size_ * sizeof(T));
    return values;
  }

  template <class Container, detail::RequireContainerOf<Container, T> = 0>
  void write(const Container& values) {
    detail::check_slice({sizeof(T), size_, 0, values.size()});
    detail::copy_svm(queue_, data_, values.data(), values.size() * sizeof(T));
  }

  std::size_t size() const noexcept { return size_; }
  T* native() const noexcept { return data_; }

 private:
  Queue queue_;
  T* data_;
  std::size_t size_;
};

template <class T>
class Pipe {
 public:
  Pipe(QueueView queue, detail::Count capacity)
      : handle_{detail::create_pipe(queue, sizeof(T), capacity)} {}

  template <class Foreign, detail::RequireForeign<cl_mem, Foreign> = 0>
  explicit Pipe(const Foreign& pipe)
      : handle_{detail::Handle<cl_mem>::share(detail::foreign_handle<cl_mem>(pipe))} {}

  cl_mem native() const noexcept { return handle_.get(); }

 private:
  detail::Handle<cl_mem> handle_;
};

}  // namespace clpc

CLPC_END_HEADER

// The application's buffers and images, and which of their bytes have been written.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "layer/hooks/objects.hpp"

namespace clpc::layer::sanitizing {

/// The bytes of a buffer, which its sub-buffers share.
class Storage {
 public:
  Storage(cl_mem buffer, std::uint64_t size, bool is_written)
      : buffer_{buffer}, size_{size}, is_all_written_{is_written} {}

  /// It lives while any of its sub-buffers does.
  cl_mem buffer() const { return buffer_; }
  std::uint64_t size() const { return size_; }

  void note_write(std::uint64_t offset, std::uint64_t size);
  void note_unknown_write() { note_write(0, size_); }

  /// A byte for each of its own, which is 0 until that is written. Null if all are. Throws if the
  /// device has no room.
  Handle<cl_mem> marks(cl_command_queue queue);

 private:
  cl_mem buffer_;
  std::uint64_t size_;
  std::mutex mutex_;
  bool is_all_written_;
  Handle<cl_mem> marks_;
  /// From where to where. The marks do not have these yet.
  std::vector<std::pair<std::uint64_t, std::uint64_t>> writes_;
};

struct Memory {
  cl_mem handle = nullptr;
  cl_mem_object_type type = 0;
  bool is_read_only = false;
  /// These three are for a buffer. A released one keeps no storage.
  std::shared_ptr<Storage> storage;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  std::atomic<bool> is_released{false};
};

/// Also one that was released, until another gets its handle. Null for any other value.
std::shared_ptr<Memory> find_memory(cl_mem handle);

/// The application has asked for a function that can make or write memory objects unseen.
void allow_for_extension(const std::string& function);
bool may_have_unknown_memories();
bool may_have_unknown_writes();

void hook_memories(cl_icd_dispatch& table);

}  // namespace clpc::layer::sanitizing

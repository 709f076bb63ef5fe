#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "runtime/opencl/api.hpp"

namespace clpc::layer::sanitizing {

/// A record for each object of one kind, for as long as the application has a reference to it.
template <class Native, class Record>
class Registry {
 public:
  /// Gives the handle back. It may have been another object's.
  Native add(Native handle, std::shared_ptr<Record> record) {
    const std::lock_guard lock{mutex_};
    if (handle != nullptr) {
      std::swap(entries_[handle].record, record);
      entries_[handle].references = 1;
    }
    return handle;
  }

  /// Null if there is none.
  std::shared_ptr<Record> find(Native handle) const {
    const std::lock_guard lock{mutex_};
    const auto entry = entries_.find(handle);
    return entry != entries_.end() ? entry->second.record : nullptr;
  }

  void retain(Native handle) {
    const std::lock_guard lock{mutex_};
    if (const auto entry = entries_.find(handle); entry != entries_.end()) {
      ++entry->second.references;
    }
  }

  /// Gives the record if that was the last reference. Call it before the driver can reuse the
  /// handle.
  std::shared_ptr<Record> release(Native handle) {
    const std::lock_guard lock{mutex_};
    const auto entry = entries_.find(handle);
    if (entry == entries_.end() || --entry->second.references != 0) {
      return nullptr;
    }
    return std::move(entries_.extract(entry).mapped().record);
  }

 private:
  struct Entry {
    std::shared_ptr<Record> record;
    std::size_t references = 0;
  };

  mutable std::mutex mutex_;
  std::map<Native, Entry> entries_;
};

}  // namespace clpc::layer::sanitizing

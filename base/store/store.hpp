// A folder of values by key, which any number of threads and processes share without a lock. An
// entry is written under a temporary name and then renamed, and is verified whenever it is read.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace clpc::base {

/// The stores' names.
inline constexpr const char* machine_store = "machine";
inline constexpr const char* compile_store = "compile";

struct Lookup {
  std::optional<std::string> value;
  /// Why an entry that is there was not used; otherwise empty.
  std::string problem;
};

struct Usage {
  std::uint64_t entries = 0;
  /// With what interrupted writers left behind.
  std::uint64_t bytes = 0;
};

class Store {
 public:
  /// Keeps the scan that follows each insertion short.
  static constexpr std::size_t max_entries = 4096;

  /// In `CLPC_CACHE_DIR`, or else in the user's cache folder, with `CLPC_CACHE_LIMIT` MiB of room.
  static Store named(const char* name);

  /// An empty folder turns the store off. Nothing is created before the first insertion.
  Store(std::string folder, std::uint64_t limit) : folder_{std::move(folder)}, limit_{limit} {}

  bool is_on() const { return !folder_.empty(); }
  const std::string& folder() const { return folder_; }
  std::uint64_t limit() const { return limit_; }

  /// A key is any bytes. Whatever is wrong with the disk or the entry makes a miss.
  Lookup find(std::string_view key) const;

  /// Then drops the entries that were used longest ago, down to the limits. Gives the reason if the
  /// value could not be stored, and otherwise nothing.
  std::string insert(std::string_view key, std::string_view value) const;

  void erase(std::string_view key) const;

  /// These two leave alone any file that a store did not name. `clear` throws if an entry stays.
  Usage usage() const;
  void clear() const;

 private:
  std::string path_of(const std::string& name) const;
  void trim(const std::string& newest) const;

  std::string folder_;
  std::uint64_t limit_;
};

}  // namespace clpc::base

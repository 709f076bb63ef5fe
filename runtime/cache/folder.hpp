// What a store needs of the file system. <filesystem> would link the C++ library's locales into
// every program that has that library statically.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clpc::cache {

/// The folder that holds the stores. Empty if they are turned off, or if the user has no home.
std::string root_folder();

/// With the folders on the way. Throws if someone else owns it or could write to it.
void make_private_folder(const std::string& folder);

/// Nothing if there is no such file. Throws if it cannot be read, is larger than `limit`, or could
/// be another user's work: an entry can be machine code, which this process would run.
std::optional<std::string> read_private_file(const std::string& folder, const std::string& name,
                                             std::uint64_t limit);

struct FileFacts {
  std::string name;
  std::uint64_t size = 0;
  /// In seconds, as `std::time` counts them.
  std::int64_t used = 0;
};

/// The regular files. Empty if the folder cannot be read.
std::vector<FileFacts> list_files(const std::string& folder,
                                  bool (*is_wanted)(std::string_view name));

void mark_as_used(const std::string& path);

/// Gives the reason if the file is still there, and otherwise nothing.
std::string remove_file(const std::string& path);

/// Writing more, as under `ulimit -f`, would end the process.
std::uint64_t largest_writable_file();

}  // namespace clpc::cache

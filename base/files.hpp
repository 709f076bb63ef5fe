// Reading files, and replacing them so that no reader ever sees half of one.
#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

namespace clpc::base {

struct FileCloser {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

/// `std::fopen` for a path in UTF-8, closed at an `exec`. Null on failure, with `errno` set.
File open_file(const std::string& path, const char* mode);

/// Locks the file until it is closed, or the process ends. The lock keeps out only other locks.
/// Without `waits`, gives false if another has it.
bool lock_file(std::FILE* file, bool waits);

/// Keeps out other locks of the folder, of this process too, and waits for them.
class FolderLock {
 public:
  explicit FolderLock(const std::string& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  File file_;
};

/// In one piece, however many processes do so. Does nothing if there is no such file.
void append_whole(const std::string& path, std::string_view bytes);

/// A regular file that stays open, so that replacing it does not change what is read.
class InputFile {
 public:
  explicit InputFile(std::string path);

  std::uint64_t size() const { return size_; }
  std::string read(std::uint64_t offset, std::uint64_t size) const;

 private:
  /// Gives how many bytes it got, or 0.
  std::size_t read_some(char* to, std::size_t size, std::uint64_t offset) const;

  std::string path_;
  File file_;
  std::uint64_t size_ = 0;
};

std::string read_file(const std::string& path);

inline constexpr const char* staged_prefix = ".clpc-";
inline constexpr const char* staged_suffix = ".tmp";

/// New content under a temporary name beside `path`. It is removed unless it is committed. The file
/// is locked from before its first byte, so one with bytes and no lock is a killed process's.
class StagedFile {
 public:
  StagedFile(std::string path, std::string_view content);
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile();

  void commit();

 private:
  /// A second handle, which keeps the lock once the first is closed.
  static File duplicate(std::FILE* file);
  /// Gives `errno`, or 0.
  int take_place() const;

  std::string path_;
  std::string temporary_;
  File lock_;
};

void write_file(const std::string& path, std::string_view content);

}  // namespace clpc::base

#include "base/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

namespace clpc::base {

File open_file(const std::string& path, const char* mode) {
  return File{std::fopen(path.c_str(), (std::string{mode} + "e").c_str())};
}

bool lock_file(std::FILE* file, bool waits) {
  while (flock(fileno(file), LOCK_EX | (waits ? 0 : LOCK_NB)) != 0) {
    if (errno != EINTR) {
      return errno != EWOULDBLOCK;  // Some file systems have no locks.
    }
  }
  return true;
}

FolderLock::FolderLock(const std::string& folder) : file_{open_file(folder, "r")} {
  if (file_) {
    lock_file(file_.get(), true);
  }
}

FolderLock::~FolderLock() {
  if (file_) {
    flock(fileno(file_.get()), LOCK_UN);  // A child that was forked meanwhile has it open too.
  }
}

void append_whole(const std::string& path, std::string_view bytes) {
  if (const int file = open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC); file >= 0) {
    [[maybe_unused]] const auto written = write(file, bytes.data(), bytes.size());
    close(file);
  }
}

/// Uses no position, which threads would share, and so would the two sides of a `fork()`.
std::size_t InputFile::read_some(char* to, std::size_t size, std::uint64_t offset) const {
  const ssize_t count = pread(fileno(file_.get()), to, size, static_cast<off_t>(offset));
  return count > 0 ? static_cast<std::size_t>(count) : 0;
}

File StagedFile::duplicate(std::FILE* file) {
  return File{fdopen(fcntl(fileno(file), F_DUPFD_CLOEXEC, 0), "w")};
}

int StagedFile::take_place() const {
  return std::rename(temporary_.c_str(), path_.c_str()) == 0 ? 0 : errno;
}

}  // namespace clpc::base

#include "recording/files/writer.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>

#include "base/files.hpp"
#include "clpc/error.hpp"

namespace clpc::recording {

namespace fs = std::filesystem;

FolderWriter::FolderWriter(std::string folder, std::optional<unsigned> umask)
    : folder_{std::move(folder)}, umask_{umask} {
  std::error_code error;
  if (fs::create_directories(folder_, error); error) {
    throw Error{"cannot create the folder '" + folder_ + "': " + error.message()};
  }
  lock_ = open(folder_.c_str(), O_RDONLY | O_CLOEXEC);
  while (flock(lock_, LOCK_EX) != 0 && errno == EINTR) {
  }
}

FolderWriter::~FolderWriter() {
  flock(lock_, LOCK_UN);  // A child that was forked meanwhile has the file open too.
  close(lock_);
}

void FolderWriter::apply_umask(const std::string& path, unsigned mode) const {
  if (umask_) {
    chmod(path.c_str(), mode & ~*umask_);
  }
}

void FolderWriter::write(const std::string& name, const std::string& content) const {
  const fs::path path = fs::path{folder_} / name;
  std::error_code ignored;
  if (fs::file_size(path, ignored) == content.size() && base::read_file(path) == content) {
    return;
  }
  if (fs::create_directory(path.parent_path(), ignored)) {
    apply_umask(path.parent_path(), 0777);
  }
  base::write_file(path, content);
  apply_umask(path, 0666);
}

void FolderWriter::append(const std::string& name, const std::string& content) const {
  const std::string path = fs::path{folder_} / name;
  const base::File file = base::open_file(path, "ab");
  if (!file || std::fwrite(content.data(), 1, content.size(), file.get()) != content.size() ||
      std::fflush(file.get()) != 0) {
    throw Error{"cannot write '" + path + "': " + std::strerror(errno)};
  }
  apply_umask(path, 0666);
}

void FolderWriter::remove(const std::string& name) const {
  const fs::path path = fs::path{folder_} / name;
  std::error_code error;
  if (fs::remove(path, error); error) {
    throw Error{"cannot remove '" + path.string() + "': " + error.message()};
  }
}

}  // namespace clpc::recording

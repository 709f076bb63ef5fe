#include "base/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#ifndef _WIN32
#include <sys/file.h>
#endif

#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstring>

#include "base/paths.hpp"
#include "clpc/error.hpp"

namespace clpc::base {
namespace {

namespace fs = std::filesystem;

void discard(const std::string& path) {
  std::error_code ignored;
  fs::remove(native_path(path), ignored);
}

Error file_error(const std::string& action, const std::string& path, int code) {
  return Error{"cannot " + action + " '" + path + "': " + std::strerror(code)};
}

/// Short, so that it fits wherever `path` does. The clock tells apart processes in different
/// containers, which can have the same id.
std::string temporary_beside(const std::string& path) {
  static std::atomic<unsigned> count{0};
  const auto now = std::chrono::steady_clock::now().time_since_epoch().count();
  const std::string name = staged_prefix + std::to_string(getpid()) + "-" + std::to_string(now) +
                           "-" + std::to_string(count++) + staged_suffix;
  return path_text(native_path(path).replace_filename(name));
}

#ifdef _WIN32
std::size_t read_at(std::FILE* file, char* to, std::size_t size, std::uint64_t offset) {
  _lock_file(file);
  const bool is_there = _fseeki64(file, static_cast<std::int64_t>(offset), SEEK_SET) == 0;
  const std::size_t count = is_there ? std::fread(to, 1, size, file) : 0;
  _unlock_file(file);
  return count;
}

File hold(std::FILE* /*file*/) {
  return nullptr;
}
#else
/// Uses no position, which threads would share, and so would the two sides of a `fork()`.
ssize_t read_at(std::FILE* file, char* to, std::size_t size, std::uint64_t offset) {
  return pread(fileno(file), to, size, static_cast<off_t>(offset));
}

/// Locks the file until the result is closed too, or the process ends.
File hold(std::FILE* file) {
  flock(fileno(file), LOCK_EX);
  return File{fdopen(fcntl(fileno(file), F_DUPFD_CLOEXEC, 0), "w")};
}
#endif

}  // namespace

File open_file(const std::string& path, const char* mode) {
#ifdef _WIN32
  return File{_wfopen(native_path(path).c_str(), native_path(mode).c_str())};
#else
  return File{std::fopen(path.c_str(), (std::string{mode} + "e").c_str())};
#endif
}

InputFile::InputFile(std::string path) : path_{std::move(path)} {
  // Checked before opening, which would block on a named pipe.
  std::error_code ignored;
  if (const auto kind = fs::status(native_path(path_), ignored);
      fs::exists(kind) && !fs::is_regular_file(kind)) {
    throw Error{"cannot read '" + path_ + "': it is not a regular file"};
  }
  file_ = open_file(path_, "rb");
  struct stat status{};
  if (!file_ || fstat(fileno(file_.get()), &status) != 0) {
    throw file_error("read", path_, errno);
  }
  size_ = static_cast<std::uint64_t>(status.st_size);
}

std::string InputFile::read(std::uint64_t offset, std::uint64_t size) const {
  std::string bytes(static_cast<std::size_t>(size), '\0');
  for (std::size_t done = 0; done < bytes.size();) {
    const auto count = read_at(file_.get(), &bytes[done], bytes.size() - done, offset + done);
    if (count <= 0) {
      throw Error{"cannot read '" + path_ + "': it ends early"};
    }
    done += static_cast<std::size_t>(count);
  }
  return bytes;
}

std::string read_file(const std::string& path) {
  const InputFile file{path};
  return file.read(0, file.size());
}

StagedFile::StagedFile(std::string path, std::string_view content)
    : path_{std::move(path)}, temporary_{temporary_beside(path_)} {
#ifdef _WIN32
  File file = open_file(temporary_, "wb");  // MinGW's C library has no "x".
#else
  File file = open_file(temporary_, "wbx");
#endif
  if (!file) {
    throw file_error("write", path_, errno);
  }
  lock_ = hold(file.get());
  const bool written = std::fwrite(content.data(), 1, content.size(), file.get()) == content.size();
  if (std::fclose(file.release()) != 0 || !written) {
    const int code = errno;
    discard(temporary_);
    throw file_error("write", path_, code);
  }
}

StagedFile::~StagedFile() {
  if (!temporary_.empty()) {
    discard(temporary_);
  }
}

void StagedFile::commit() {
  std::error_code error;
  fs::rename(native_path(temporary_), native_path(path_), error);
  if (error) {
    throw file_error("write", path_, error.default_error_condition().value());
  }
  temporary_.clear();
}

void write_file(const std::string& path, std::string_view content) {
  StagedFile{path, content}.commit();
}

}  // namespace clpc::base

#include "base/files.hpp"

#include <sys/stat.h>
#include <unistd.h>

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

}  // namespace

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
    const std::size_t count = read_some(&bytes[done], bytes.size() - done, offset + done);
    if (count == 0) {
      throw Error{"cannot read '" + path_ + "': it ends early"};
    }
    done += count;
  }
  return bytes;
}

std::string read_file(const std::string& path) {
  const InputFile file{path};
  return file.read(0, file.size());
}

StagedFile::StagedFile(std::string path, std::string_view content)
    : path_{std::move(path)}, temporary_{temporary_beside(path_)} {
  File file = open_file(temporary_, "wbx");
  if (!file) {
    throw file_error("write", path_, errno);
  }
  lock_file(file.get(), true);
  lock_ = duplicate(file.get());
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
  if (const int code = take_place(); code != 0) {
    throw file_error("write", path_, code);
  }
  lock_.reset();
  temporary_.clear();
}

void write_file(const std::string& path, std::string_view content) {
  StagedFile{path, content}.commit();
}

}  // namespace clpc::base
